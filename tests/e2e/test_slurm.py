"""Real jobs on the private Slurm of jobs/local-cluster."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import h5py
import pytest

LOCAL_CLUSTER = Path(__file__).resolve().parents[2] / "jobs" / "local-cluster"
ENDLESS = '[problem]\nkind = "collision"\nhash = "sha256"\nbits = 72\n'
OPEN_MPI_ON_LOOPBACK = "export OMPI_MCA_btl_tcp_if_include=lo PRTE_MCA_if_include=lo"
AWKWARD = "a b'c\"d $(touch marker) %j;*"
# Ten solutions take about a hundred rounds.
ON_DISK = """
[problem]
kind = "fsb"
n = 24576
w = 24
r = 156
[plan]
list_bits = 18
place = "disk"
"""


@pytest.fixture(scope="module", autouse=True)
def cluster():
    path = os.environ["PATH"] + ":/usr/sbin"
    if not all(shutil.which(tool, path=path) for tool in ("slurmctld", "slurmd", "munged")):
        pytest.skip("Slurm is not installed")
    # pytest's own directories have names too long for a socket.
    with tempfile.TemporaryDirectory() as parent, pytest.MonkeyPatch.context() as patch:
        place = ["--dir", f"{parent}/cluster"]
        line = subprocess.check_output([LOCAL_CLUSTER, "start", *place], text=True, timeout=120)
        patch.setenv("SLURM_CONF", line.strip().split("=")[1])
        yield
        subprocess.run([LOCAL_CLUSTER, "stop", *place], check=True, timeout=120)


def slurm(*command):
    return subprocess.check_output([*map(str, command)], text=True, timeout=60).strip()


def write_site(wagner, nodes=2, memory="300MiB", **slurm_table):
    if "Open MPI" in wagner("--version").stdout:
        # Slurm's PMIx plug-in needs a library that the cluster's packages do not bring.
        slurm_table.setdefault("launcher", "mpiexec --bind-to none")
        slurm_table["setup"] = [OPEN_MPI_ON_LOOPBACK, *slurm_table.get("setup", [])]
    keys = "".join(f"{key} = {json.dumps(value)}\n" for key, value in slurm_table.items())
    hardware = f'nodes = {nodes}\ncores = 1\nmemory = "{memory}"\ndisk = "1GiB"\n'
    wagner.write("site.toml", f"[site]\n{hardware}[slurm]\n{keys}")


def submit(wagner, *arguments, run="run"):
    return wagner.json("submit", *arguments, "--site", "site.toml", "--run-dir", run)["job"]


def log_of(wagner, run="run"):
    return "".join(
        path.read_text() for path in sorted((wagner.directory / run).glob("slurm-*.out"))
    )


def wait_for(wagner, condition, run="run"):
    deadline = time.monotonic() + 180
    while not condition(status := wagner.json("status", run)):
        assert time.monotonic() < deadline, f"{status}\n{log_of(wagner, run)}"
        time.sleep(0.2)
    return status


def wait_until_gone(wagner, job, run="run"):
    wait_for(wagner, lambda _: job not in slurm("squeue", "-h", "-o", "%F").split(), run)
    return wagner.json("status", run)


def test_cancel_ends_a_running_job_and_nothing_requeues_it(wagner):
    write_site(wagner, sbatch_flags=[f"--comment={AWKWARD} #\\"])
    wagner.write(f"{AWKWARD}.toml", ENDLESS)
    job = submit(wagner, f"{AWKWARD}.toml", run=AWKWARD)
    assert slurm("squeue", "-h", "-j", job, "-o", "%k") == f"{AWKWARD} #\\"
    status = wait_for(wagner, lambda status: status["alive"], AWKWARD)
    assert status["slurm"]["queue"] == [{"id": job, "state": "RUNNING", "reason": ""}]
    again = wagner(
        "submit", f"{AWKWARD}.toml", "--site", "site.toml", "--run-dir", AWKWARD, status=2
    )
    assert "running now" in again.stderr

    wagner("cancel", AWKWARD)
    assert wait_until_gone(wagner, job, AWKWARD)["state"] == "cancelled"
    assert "The run was cancelled" in log_of(wagner, AWKWARD)
    assert not list(wagner.directory.rglob("marker"))


def test_the_first_success_of_an_array_cancels_the_others(wagner):
    # Task 0 never gets to its ranks, and task 2 never leaves the queue.
    hold = "if ((SLURM_ARRAY_TASK_ID == 0)); then exec sleep 600; fi"
    write_site(wagner, nodes=1, setup=[hold], sbatch_flags=["--array=0-2%2"])
    wagner.write("problem.toml", ENDLESS.replace("72", "32"))
    job = submit(wagner, "problem.toml", "--array", 3, "--seed", 40, run="back\\slash")
    status = wait_until_gone(wagner, job, "back\\slash")
    assert [run["state"] for run in status["runs"]] == ["cancelled", "solved", "cancelled"]
    assert (status["state"], status["runs"][1]["seed"]) == ("solved", 41)
    assert "The run is solved" in log_of(wagner, "back\\slash")
    wagner("verify", "back\\slash")


def test_the_core_hours_end_a_run_without_a_requeue(wagner):
    write_site(wagner, nodes=1)
    wagner.write("problem.toml", ENDLESS)
    script = wagner(
        "submit",
        "problem.toml",
        "--site",
        "site.toml",
        "--run-dir",
        "run",
        "--max-core-hours",
        9,
        "--dry-run",
    ).stdout
    budget = next(line for line in script.splitlines() if line.startswith("budget=(--"))
    wagner.write("edited.sh", script.replace(budget, "budget=(--max-core-hours 0.0003)"))
    log = wagner.directory / "edited.out"
    subprocess.run(["sbatch", "--parsable", "-o", log, wagner.directory / "edited.sh"], check=True)
    while not log.exists():
        time.sleep(0.05)
    while slurm("squeue", "-h", "-t", "RUNNING"):
        time.sleep(0.05)
    assert "0.0003 core-hours is reached" in log.read_text()
    assert slurm("squeue", "-h", "-t", "PENDING") == ""


def test_a_launcher_that_starts_separate_worlds_is_refused(wagner):
    write_site(wagner, launcher="srun --mpi=none")
    wagner.write("problem.toml", ENDLESS)
    status = wait_until_gone(wagner, submit(wagner, "problem.toml"))
    assert status["state"] == "failed" and status["slurm"]["jobs_begun"] == 1
    assert log_of(wagner).count("2 separate worlds") == 1


def test_what_sbatch_refuses_is_passed_on(wagner):
    write_site(wagner, partition="absent")
    wagner.write("problem.toml", ENDLESS)
    assert "partition" in wagner("submit", "problem.toml", "--site", "site.toml", status=2).stderr


def test_a_job_on_two_nodes_is_signalled_requeued_and_ends_with_a_verified_collision(wagner):
    # The scratch space has another name in each start of the job, as if it had been wiped.
    write_site(
        wagner,
        setup=["export START=start${SLURM_RESTART_COUNT:-0}"],
        scratch=f"{AWKWARD}/{{env:START}}/{{rank}}",
        keep_lists="copy",
    )
    wagner.write("problem.toml", ON_DISK)
    job = submit(wagner, "problem.toml", "--seed", 1, "--solutions", 10)
    wait_for(wagner, lambda status: status["rounds_done"] > 0)
    slurm("scancel", "--batch", "--signal=USR1", job)
    waiting = wait_for(
        wagner, lambda status: "BeginTime" in str(status["slurm"]) or not status["slurm"]["queue"]
    )
    assert waiting["state"] == "queued", log_of(wagner)
    assert len(list((wagner.directory / "run").rglob("*.store"))) == 2
    assert not list((wagner.directory / AWKWARD).rglob("*.store"))

    # Slurm kills a job that restarts in the second of its requeue: "Job credential revoked".
    slurm("scontrol", "update", f"jobid={job}", "StartTime=now+2")
    status = wait_until_gone(wagner, job)
    assert (status["state"], status["slurm"]["jobs_begun"]) == ("solved", 2), log_of(wagner)
    assert "Restored the stores" in log_of(wagner) and "warning" not in log_of(wagner)
    assert not list(wagner.directory.rglob("*.store"))
    assert "collision" in wagner("verify", "run").stdout
    with h5py.File(wagner.directory / "run" / "run.h5") as record:
        starts = json.loads(record["starts"][()])
        rounds = record["steps"]["round"][record["steps"]["start"] == 1]
    assert [len(start["ranks"]) for start in starts] == [2, 2]
    assert rounds.max() >= waiting["rounds_done"] > 0


def test_a_calibration_job_writes_a_site_file_that_can_be_submitted_to(wagner):
    write_site(wagner, nodes=1, wall_limit="7m")
    assert wait_until_gone(wagner, submit(wagner, "--calibrate"))["state"] == "calibrated"
    config = wagner.root / "config" / "small.toml"
    script = wagner("submit", config, "--site", "run/site.toml", "--dry-run").stdout
    assert "--time=00:07:00" in script
