"""However ranks end, they all end, with one message and the right status."""

import os
import subprocess

import pytest

TRANSPORTS = {"default": {}, "tcp": {"UCX_TLS": "tcp,self", "UCX_NET_DEVICES": "lo"}}


@pytest.fixture
def ending(wagner):
    """Runs tests/comm/ending.main.cpp."""
    program = wagner.program.with_name("test_ending")
    if not program.exists():
        pytest.skip("test_ending is not built; use the preset 'tests'")

    def run(scene, ranks=None, env=None):
        return subprocess.run(
            ["timeout", "60", *wagner.command(ranks=ranks)[:-1], program, scene],
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )

    return run


@pytest.mark.parametrize("transport", TRANSPORTS)
@pytest.mark.parametrize("ranks", [1, 2, 3])
def test_a_shared_refusal_is_printed_once(ending, ranks, transport):
    done = ending("all-refuse", ranks, TRANSPORTS[transport])
    assert (done.returncode, done.stderr) == (2, "wagner: the complaint\n")


def test_the_gravest_status_is_the_status_of_all(ending):
    done = ending("one-stops", 3)
    assert (done.returncode, done.stderr) == (75, "")


@pytest.mark.parametrize(("scene", "ranks"), [("one-fails", 3), ("one-fails-while-sending", 2)])
def test_one_failure_ends_the_ranks_that_wait_for_it(ending, scene, ranks):
    done = ending(scene, ranks)
    assert done.returncode == 3
    assert done.stderr.count("wagner:") == 1
    assert f"rank {ranks - 1} on {os.uname().nodename}: the complaint" in done.stderr


def test_a_killed_rank_ends_the_others(ending):
    assert ending("one-dies", 3).returncode not in (0, 124)


def test_separate_worlds_under_srun_are_refused_by_the_first(ending):
    first, second = (
        ending("", env={"SLURM_STEP_NUM_TASKS": "2", "SLURM_PROCID": task}) for task in "01"
    )
    assert (first.returncode, second.returncode, second.stderr) == (2, 2, "")
    assert "--mpi=pmi2" in first.stderr
