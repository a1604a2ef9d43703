"""Kills, stops, damage and full disks. WAGNER_KILLS sets how many kills are tried."""

import json
import os
import random
import signal
import time
from pathlib import Path

import pytest
from instances import ON_DISK, positions, sets
from test_store import attached, mounted

KILLS = int(os.environ.get("WAGNER_KILLS", "24"))
PLANS = {
    "wagner": sets(problem_r=96, plan_list_bits=17),
    "two-phase": sets(problem_r=96, plan_list_bits=17),
    "pollard": sets(problem_r=78, plan_list_bits=16),
    "linearized": sets(problem_r=157, plan_list_bits=19),
}


def command(wagner, method="two-phase", seed=4, place=ON_DISK):
    keys = (*sets(plan_method=method), *PLANS[method], *place)
    return ("attack", wagner.root / "config/small.toml", *keys, "--seed", seed, "--threads", 1)


def outcome(report):
    return report["lists"], report["rounds"], len(report["solutions"])


def ranks_below(pid):
    """The processes of the program that descend from one that this test started."""
    children = [
        int(child)
        for listing in Path(f"/proc/{pid}/task").glob("*/children")
        for child in listing.read_text().split()
    ]
    own = [pid] if Path(f"/proc/{pid}/comm").read_text() == "wagner\n" else []
    return own + [rank for child in children for rank in ranks_below(child)]


def kill_after(process, seconds, draw):
    """Kills one rank or all, and returns whether the run was still going."""
    time.sleep(seconds)
    killed = False
    try:
        ranks = ranks_below(process.pid)
        for rank in ranks if draw.random() < 0.5 else draw.sample(ranks, min(1, len(ranks))):
            os.kill(rank, signal.SIGKILL)
            killed = True
    except (FileNotFoundError, ProcessLookupError):
        pass
    process.communicate(timeout=120)
    return killed


def commits(wagner, store):
    listed = wagner("store", "list", store, "--json", status=None)
    slots = json.loads(listed.stdout).get("slots", []) if listed.returncode == 0 else []
    return max((slot.get("generation") or 0 for slot in slots), default=0)


def stop_with_lists(wagner, arguments, ranks=None, kill=False):
    """Leaves a stopped run whose store holds lists. The last argument is the store's directory."""
    process = wagner.start(*arguments, ranks=ranks)
    directory = wagner.directory / arguments[-1]
    while not any(commits(wagner, store) >= 4 for store in directory.glob("*-0.store")):
        assert process.poll() is None, process.communicate()
        time.sleep(0.01)
    process.send_signal(signal.SIGKILL if kill else signal.SIGTERM)
    assert ("Resume with" in process.communicate(timeout=30)[1]) != kill


@pytest.mark.parametrize("method", PLANS)
def test_a_run_that_is_killed_at_random_ends_as_an_undisturbed_one(wagner, method):
    draw = random.Random(method)
    kills = trial = 0
    while kills < KILLS / len(PLANS):
        trial += 1
        ranks = draw.choice([None, 2, 3])
        arguments = command(wagner, method, trial, ON_DISK if trial % 4 else ())
        whole = wagner.json(*arguments, ranks=ranks)
        arguments += ("--run-dir", f"run{trial}")
        for _ in range(4):
            moment = draw.uniform(0.05, 0.1 + whole["seconds"] / 2)
            kills += kill_after(wagner.start(*arguments, ranks=ranks), moment, draw)
        assert outcome(wagner.json(*arguments, ranks=ranks)) == outcome(whole)
        wagner("verify", f"run{trial}")


def test_equihash_resumes_with_its_trails(wagner):
    keys = sets(problem_n=120, problem_k=5, problem_nonces=2)
    arguments = (
        "attack",
        wagner.root / "config/equihash.toml",
        *keys,
        *ON_DISK,
        "--solutions",
        "all",
    )
    whole = wagner.json(*arguments, ranks=2)
    draw = random.Random(1)
    for _ in range(4):
        kill_after(
            wagner.start(*arguments, "--run-dir", "run", ranks=2), 0.15 + whole["seconds"] / 6, draw
        )
    resumed = wagner.json(*arguments, "--run-dir", "run", ranks=2)
    assert (resumed["lists"], positions(resumed)) == (whole["lists"], positions(whole))


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGUSR1])
def test_a_signal_stops_a_run_with_status_75(wagner, number):
    config = wagner.root / "config/fsb48.toml"
    process = wagner.start(
        "attack", config, *sets(problem_r=208), "--memory", "1GiB", "--capacity", "0"
    )
    assert any("Predicted" in line for line in process.stderr)
    process.send_signal(number)
    assert "--run-dir runs/" in process.communicate(timeout=10)[1]
    assert process.returncode == 75


def test_short_time_limits_add_up_without_repeating_work(wagner):
    whole = wagner.json(*command(wagner))
    # Limits grow, since on a slow machine the first may not outlast the start.
    for stops in range(30):
        limit = ("--time-limit", f"{whole['seconds'] / 8 * 1.25**stops:.3f}s")
        report = wagner.json(*command(wagner), "--run-dir", "run", *limit, status=None)
        if report["status"] != "stopped":
            break
    assert stops > 0 and outcome(report) == outcome(whole)
    assert report["store_bytes_written"] < 1.5 * whole["store_bytes_written"]
    again = wagner.json("attack", "run/config.toml", "--run-dir", "run")
    assert (positions(again), again["lists"]) == (positions(report), report["lists"])


def test_a_kill_keeps_the_commits_that_were_not_synced(wagner):
    arguments = (*command(wagner), "--run-dir", "run")
    stop_with_lists(wagner, arguments, kill=True)
    (store,) = wagner.directory.glob("run/*.store")
    before = commits(wagner, store)
    assert "again" not in wagner(*arguments, "--time-limit", "0.001s", status=75).stderr
    assert commits(wagner, store) >= before >= 4


def test_a_resume_that_asks_for_something_else_changes_nothing(wagner):
    arguments = (*command(wagner), "--run-dir", "run")
    stop_with_lists(wagner, arguments)

    def content():
        return {path: path.read_bytes() for path in (wagner.directory / "run").iterdir()}

    before = content()
    for changed, ranks, difference in (
        (sets(problem_r=95), None, "problem.r is 96"),
        (sets(plan_list_bits=18), None, "plan.list_bits is 17"),
        (sets(plan_method="wagner"), None, "plan.method"),
        (("--seed", 5), None, "seed is 4"),
        (("--solutions", 2), None, "--solutions"),
        ((), 2, "stores of 1 rank, not 2"),
    ):
        kept = [
            word for word in arguments if changed[:1] != ("--seed",) or word not in ("--seed", 4)
        ]
        assert difference in wagner(*kept, *changed, ranks=ranks, status=2).stderr
    assert content() == before


def test_flipped_bits_and_a_lost_store_are_repaired(wagner):
    whole = wagner.json(*command(wagner))
    warnings = ""
    for trial, damaged in enumerate(["*-1.store", "*-0.store", "checkpoint", "gone"]):
        arguments = (*command(wagner), "--run-dir", f"run{trial}")
        stop_with_lists(wagner, arguments, ranks=2)
        draw = random.Random(trial)
        for path in (wagner.directory / f"run{trial}").glob(damaged.replace("gone", "*-1.store")):
            content = bytearray(path.read_bytes())
            # The first trial spares the metadata at the start, so that lists are found and fail.
            for _ in range(1 + len(content) // 20000):
                content[draw.randrange(len(content) // 2 * (trial == 0), len(content))] ^= 1
            path.write_bytes(content)
            if damaged == "gone":
                path.unlink()
        done = wagner(*arguments, ranks=2)
        warnings += done.stderr
        assert outcome(wagner.json(*arguments, ranks=2)) == outcome(whole)
    assert "holds no lists" in warnings and "checkpoint" in warnings


def test_a_list_that_fails_its_checksum_is_rebuilt(wagner):
    whole = wagner.json(*command(wagner))
    arguments = (*command(wagner), "--run-dir", "run")
    stop_with_lists(wagner, arguments)
    (store,) = wagner.directory.glob("run/*.store")
    content = bytearray(store.read_bytes())
    for at in range(
        len(content) - wagner.json("store", "list", store)["capacity_bytes"],
        len(content) - 8192,
        4096,
    ):
        content[at + 100] ^= 4
    store.write_bytes(content)
    assert "is built again" in wagner(*arguments).stderr
    assert outcome(wagner.json(*arguments)) == outcome(whole)


def test_a_full_disk_is_named_and_the_run_resumes_once_there_is_room(wagner, tmp_path):
    with mounted(tmp_path / "disk", "-t", "tmpfs", "-o", "size=64m", "tmpfs") as disk:
        arguments = (*command(wagner), "--run-dir", "run", "--store", disk)
        stop_with_lists(wagner, arguments, ranks=2)
        next(disk.glob("*-1.store")).unlink()
        with pytest.raises(OSError), open(disk / "filler", "wb", buffering=0) as filler:
            while True:
                filler.write(bytes(1 << 20))
        assert str(disk) in wagner(*arguments, ranks=2, status=3).stderr
        (disk / "filler").unlink()
        assert wagner.json(*arguments, ranks=2)["status"] == "solved"


@pytest.mark.parametrize("sector_bytes", [512, 4096])
def test_ranks_share_and_stripe_over_loop_devices(wagner, tmp_path, sector_bytes):
    images = [tmp_path / "first.img", tmp_path / "second.img"]
    for image in images:
        image.touch()
        os.truncate(image, 48 << 20)
    with attached(images[0], sector_bytes) as first, attached(images[1], sector_bytes) as second:
        arguments = (*command(wagner), "--store", first, "--store", second)
        assert "format" in wagner(*arguments, ranks=2, status=2).stderr
        assert not any(images[0].read_bytes())
        for device in (first, second):
            wagner("store", "format", device)
        assert outcome(wagner.json(*arguments, ranks=2)) == outcome(wagner.json(*command(wagner)))
        assert wagner.json("store", "list", first)["state"] == "free"
