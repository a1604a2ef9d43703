"""submit, status, cancel and the steps of a job, without a cluster."""

import json
import shutil
import subprocess
import time

import pytest

ENDLESS = '[problem]\nkind = "collision"\nhash = "sha256"\nbits = 80\n'
SITE = '[site]\nnodes = 4\nranks = 2\ncores = 16\nmemory = "8GiB"\ndisk = "10GiB"\n[slurm]\n'
IN_A_JOB = {"SLURM_JOB_ID": "7", "SLURM_JOB_NAME": "x", "SLURM_JOB_CPUS_PER_NODE": "30(x3),10"}


def dry_run(wagner, slurm_table, *options, status=0):
    wagner.write("problem.toml", ENDLESS)
    wagner.write("site.toml", SITE + slurm_table)
    return wagner(
        "submit", "problem.toml", "--site", "site.toml", "--dry-run", *options, status=status
    )


def stopped_run(wagner):
    wagner.write("problem.toml", ENDLESS)
    wagner("collide", "problem.toml", "--run-dir", "run", "--time-limit", "0.2s", status=75)


def start_endless_run(wagner):
    wagner.write("problem.toml", ENDLESS)
    process = wagner.start("collide", "problem.toml", "--run-dir", "run", "--threads", 1)
    while not (wagner.directory / "run" / "run.h5").exists():
        assert process.poll() is None, process.communicate()
        time.sleep(0.02)
    return process


def test_a_dry_run_prints_the_sites_wishes_and_changes_nothing(wagner):
    script = dry_run(
        wagner,
        'partition = "big"\naccount = "a1"\nqos = "long"\nwall_limit = "1-02:00:00"\n'
        'modules = ["mpich/4"]\nlauncher = "mpiexec --bind-to none"\n'
        'sbatch_flags = ["--constraint ssd", "--exclusive"]\n',
        "--array", 3,
    ).stdout  # fmt: skip
    wishes = "nodes=4 ntasks-per-node=2 cpus-per-task=8 partition=big account=a1 qos=long array=0-2"
    for flag in [*wishes.split(), "constraint=ssd", "exclusive"]:
        assert f"\n#SBATCH --{flag}\n" in script
    assert "module load mpich/4" in script and "launcher=(mpiexec --bind-to none)" in script
    assert sorted(path.name for path in wagner.directory.iterdir()) == ["problem.toml", "site.toml"]
    checker = ["shellcheck", "-e", "SC2317", "-"] if shutil.which("shellcheck") else ["bash", "-n"]
    subprocess.run(checker, input=script, text=True, check=True)


@pytest.mark.parametrize(
    ("slurm_table", "options", "complaint"),
    [
        (
            'partiton = "a"',
            [],
            "site.toml:8: slurm.partiton is not a known key; did you mean 'partition'",
        ),
        ('account = "a\\ntouch x"', [], "line break"),
        ("wall_limit = 60", [], "needs a unit"),
        ('sbatch_flags = ["-C", "ssd"]', [], "long name"),
        ('keep_lists = "copy"', [], "slurm.scratch"),
        ('wall_limit = "5m"\nstop_margin = "5m"', [], "cannot progress within the wall limit"),
        ("", ["--max-core-hours", "0.01"], "Raise --max-core-hours"),
        ("", ["--max-core-hours", "nan"], "above zero"),
        ("", ["--set", "problem.bits=96", "--nodes", 1, "--calibrate"], "either a CONFIG"),
        ("", ["--run-dir", "site.toml"], "is a file"),
    ],
)
def test_bad_requests_are_refused(wagner, slurm_table, options, complaint):
    assert complaint in dry_run(wagner, slurm_table, *options, status=2).stderr


def test_without_slurm_submit_says_so(wagner):
    dry_run(wagner, "")
    done = wagner("submit", "problem.toml", "--site", "site.toml", env={"PATH": "/none"}, status=3)
    assert "cannot run sbatch" in done.stderr


@pytest.mark.parametrize("command", ["status", "cancel"])
def test_a_directory_without_a_run_is_refused_and_left_alone(wagner, command):
    assert "not a run directory" in wagner(command, ".", status=2).stderr
    assert not list(wagner.directory.iterdir())


def test_status_tells_a_live_run_from_a_killed_one(wagner):
    process = start_endless_run(wagner)
    try:
        alive = wagner.json("status", "run")
    finally:
        process.kill()
        process.communicate()
    dead = wagner.json("status", "run")
    assert (alive["state"], alive["alive"]) == ("running", True)
    assert (dead["state"], dead["alive"]) == ("killed", False)

    # On another machine, the lock may be invisible, and the age of the status decides.
    path = wagner.directory / "run" / "status.json"
    for age, state in [(0, "running"), (1000, "killed")]:
        elsewhere = {"host": "elsewhere", "updated": int(time.time()) - age}
        path.write_text(json.dumps(json.loads(path.read_text()) | elsewhere))
        assert wagner.json("status", "run")["state"] == state


def test_cancel_stops_a_run_for_good(wagner):
    process = start_endless_run(wagner)
    try:
        wagner("cancel", "run")
        assert "Cancelled" in process.communicate(timeout=60)[1]
    finally:
        process.kill()
    assert wagner.json("status", "run")["state"] == "cancelled"
    assert "was cancelled" in wagner("collide", "--run-dir", "run", status=2).stderr


def test_a_job_whose_ranks_never_started_is_not_requeued(wagner):
    stopped_run(wagner)
    wagner("job", "begin", "run", env=IN_A_JOB)
    wagner("job", "end", "run", status=3)
    wagner("job", "end", "run", "--signalled", status=75)


def test_jobs_are_requeued_while_they_get_further_and_no_longer(wagner):
    stopped_run(wagner)
    path = wagner.directory / "run" / "status.json"
    reached = [("A", 0.2), ("A", 0.5), ("A", 0.9), ("B", 0.4), ("B", 0.3), ("A", 0.7), ("B", 0.4)]
    for number, (step, fraction) in enumerate(reached, 1):
        wagner("job", "begin", "run", env=IN_A_JOB)
        stop = {"step": step, "step_fraction": fraction, "seconds": 100 * number}
        path.write_text(json.dumps(json.loads(path.read_text()) | stop))
        done = wagner("job", "end", "run", status=75 if number < len(reached) else 3)
    assert "no further than before" in done.stderr


def test_core_hours_count_over_all_jobs(wagner):
    begin = ["job", "begin", "run", "--max-core-hours", 100, "--margin", "100s"]
    assert float(wagner(*begin, env=IN_A_JOB).stdout) == pytest.approx(3500)
    path = wagner.directory / "run" / "jobs.json"

    def last_job_takes(seconds):
        ledger = json.loads(path.read_text())
        ledger["jobs"][-1]["end"] = ledger["jobs"][-1]["begin"] + seconds
        path.write_text(json.dumps(ledger))

    last_job_takes(3000)
    assert float(wagner(*begin, env=IN_A_JOB).stdout) == pytest.approx(500)
    last_job_takes(550)
    assert "100 core-hours is reached" in wagner(*begin, env=IN_A_JOB, status=1).stderr


def test_stores_move_to_their_copies_and_back(wagner):
    stopped_run(wagner)
    config = (wagner.directory / "run" / "config.toml").read_text()
    run_id = config.split('id = "')[1].split('"')[0]
    stores = [wagner.directory / f"disk{rank}" / f"wagner-{run_id}-{rank}.store" for rank in (0, 1)]
    for store in stores:
        store.parent.mkdir()
        store.write_text(store.name)
    places = ["run", "--store", "disk{rank}", "--copies", "shared"]

    wagner("job", "clear-stores", *places, ranks=2)
    assert not any(store.exists() for store in stores)
    wagner("job", "restore-stores", *places, ranks=2)
    assert [store.read_text() for store in stores] == [store.name for store in stores]

    wagner("cancel", "run")
    wagner("job", "clear-stores", *places, ranks=2)
    assert not list(wagner.directory.rglob("*.store"))


def test_the_manual_and_the_completion_know_the_options(wagner):
    assert r"\-\-max\-core\-hours" in wagner("manual").stdout
    completion = wagner("manual", "--format", "bash").stdout
    for typed, offered in [
        ("subm", "submit"),
        ("submit a.toml --dr", "--dry-run"),
        ("store li", "list"),
    ]:
        line = f"COMP_WORDS=(wagner {typed}) COMP_CWORD={len(typed.split())}"
        script = f"{completion}{line}; _wagner; echo ${{COMPREPLY[*]}}"
        assert subprocess.check_output(["bash", "-c", script], text=True) == offered + "\n"
