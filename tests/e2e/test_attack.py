"""`wagner attack` on FSB: methods, layouts, ranks and refusals."""

import json
import os
import pty
import re
import subprocess
import sys

import pytest
from instances import METHODS, ON_DISK, positions, sets, small

GIB = 1 << 30
TCP = {"UCX_TLS": "tcp,self", "UCX_NET_DEVICES": "lo", "MPIR_CVAR_NOLOCAL": "1"}


def attack(wagner, *arguments, **options):
    report = wagner.json("attack", *arguments, **options)
    assert report["status"] == "solved"
    assert wagner.json("verify", report["run_dir"])["valid"]
    return report


def peak_resident_bytes(wagner, *arguments, ranks):
    """Of all ranks together, each at its own peak."""
    measure = (
        "import resource, subprocess, sys; "
        "status = subprocess.call(sys.argv[1:], close_fds=False); "
        "print('peak', resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss); sys.exit(status)"
    )
    command = wagner.command(*arguments, ranks=ranks)
    command[3:3] = [sys.executable, "-c", measure]
    done = subprocess.run(
        command, cwd=wagner.directory, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stderr
    peaks = re.findall(r"peak (\d+)", done.stdout)
    assert len(peaks) == ranks
    return 1024 * sum(map(int, peaks))


def test_a_full_fsb48_collision_is_found_and_verified(wagner):
    done = wagner("attack", wagner.root / "config/fsb48.toml", "--run-dir", "run", timeout=900)
    assert re.search(r"with seed \d+", done.stderr)
    assert "chance so far" in done.stderr
    (solution,) = json.loads((wagner.directory / "run/solutions.json").read_text())["solutions"]
    assert len(solution["positions"]) == 48
    for key, digits in (("chaining_value", 48), ("message_block", 36)):
        for value in (solution[f"{key}_1"], solution[f"{key}_2"]):
            assert len(value) == digits and value in done.stdout
    assert "compression function of FSB48" in wagner("verify", "run/solutions.json").stdout


@pytest.mark.parametrize("method", METHODS)
def test_lists_do_not_depend_on_ranks_threads_place_or_vectors(wagner, method):
    common = (*small(wagner, method), "--seed", 11)
    first = attack(wagner, *common)
    assert first["lists"] and first["store_bytes_written"] == 0
    for ranks, options, env in (
        (None, ("--threads", 1, "--vectors", "portable", *sets(plan_parts=1)), None),
        (None, ("--threads", 3, *ON_DISK), None),
        (2, ("--threads", 2, *sets(plan_parts=16)), None),
        (2, ("--threads", 1, *ON_DISK, *sets(plan_parts=8)), TCP),
        (3, ("--threads", 1, *ON_DISK, *sets(plan_parts=4)), None),
    ):
        other = attack(wagner, *common, *options, ranks=ranks, env=env)
        assert (other["lists"], other["rounds"]) == (first["lists"], first["rounds"])
        assert (other["store_bytes_written"] > 0) == (ON_DISK[1] in options)
    assert not list(wagner.directory.glob("runs/*/*.store")), "a finished run frees its store"


@pytest.mark.parametrize(
    ("method", "representation"),
    [
        ("wagner", '["value+positions"]'),
        ("wagner", '["positions"]'),
        ("wagner", '["positions", "value+positions", "compressed"]'),
        ("two-phase", '["value"]'),
        ("two-phase", '["compressed"]'),
        ("two-phase", '["positions", "positions", "value"]'),
        ("pollard", '["positions", "value"]'),
        ("linearized", '["positions"]'),
        ("linearized", '["value+positions"]'),
    ],
)
def test_every_representation_gives_the_same_lists(wagner, method, representation):
    common = (*small(wagner, method), "--seed", 5)
    pinned = sets(plan_representation=representation, plan_position_bits=3, plan_parts=4)
    assert attack(wagner, *common, *pinned, ranks=2)["lists"] == attack(wagner, *common)["lists"]


def test_a_small_budget_puts_the_lists_on_disk_and_is_kept(wagner):
    config = wagner.root / "config/fsb48.toml"
    common = ("attack", config, *sets(problem_r=172, plan_list_bits=23, plan_method="linearized"))
    budget = ("--memory", "160MiB", "--threads", 1, "--store", "scratch", "--run-dir", "disk")
    assert peak_resident_bytes(wagner, *common, "--seed", 2, *budget, ranks=2) < 160 << 20
    on_disk = wagner.json(*common, "--run-dir", "disk")
    in_ram = wagner.json(*common, "--seed", 2, "--memory", "1GiB")
    assert on_disk["store_bytes_written"] > 0 == in_ram["store_bytes_written"]
    assert (on_disk["lists"], positions(on_disk)) == (in_ram["lists"], positions(in_ram))


def test_seeds_give_different_collisions_and_any_number_of_them(wagner):
    found = [attack(wagner, *small(wagner, "linearized"), "--solutions", 5) for _ in range(2)]
    assert len(set(positions(found[0]) + positions(found[1]))) == 10


@pytest.mark.parametrize("method", ["wagner", "two-phase", "linearized"])
def test_a_preimage_is_found(wagner, method):
    goal = sets(problem_r=66, problem_goal="preimage", problem_target="3000000000000beef")
    report = attack(wagner, wagner.root / "config/small.toml", *goal, *sets(plan_method=method))
    assert report["solutions"][0]["output"] == "3000000000000beef"


def test_a_terminal_gets_a_bar_that_rewrites_itself(wagner):
    reader, writer = pty.openpty()
    command = wagner.command("attack", wagner.root / "config/fsb48.toml", "--time-limit", "1s")
    status = subprocess.run(command, cwd=wagner.directory, stderr=writer, timeout=60).returncode
    shown = os.read(reader, 1 << 16).decode()
    assert status == 75 and re.search(r"\r[^\n]*chance so far[^\n]*\r", shown)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (sets(plan_list_bit=20), "did you mean 'list_bits'"),
        (sets(problem_variant=47), "must be 48, 160"),
        (sets(plan_list_bits=40), r"more than the .* given.*list_bits = \d+ would work"),
        (sets(plan_list_bits=200), r"list_bits = \d+ would work"),
        (("--memory", "1MiB"), r"the smallest plan needs .* Give --memory \d+MiB"),
        (sets(problem_variant=160), "predicted to take"),
        (sets(plan_representation="references"), "allow no plan"),
        (("--store", "{nothing}"), "is not known"),
    ],
)
def test_bad_input_is_refused_once_before_any_work(wagner, options, complaint):
    done = wagner("attack", wagner.root / "config/fsb48.toml", *options, ranks=3, status=2)
    assert len(re.findall(complaint, done.stderr)) == 1, done.stderr
    assert not list(wagner.directory.iterdir())
