"""Runs that were stored in each version of the formats. `solved` is `attack` without the stop."""

import json
import tarfile
from pathlib import Path

import h5py
import pytest
from instances import positions

ARCHIVES = sorted((Path(__file__).resolve().parents[1] / "formats").glob("*.tar.xz"))


@pytest.fixture(params=ARCHIVES, ids=lambda path: path.name, autouse=True)
def unpacked(wagner, request):
    with tarfile.open(request.param) as archive:
        archive.extractall(wagner.directory)


def resume(wagner, command, run):
    done = wagner(command, f"{run}/config.toml", "--run-dir", run, "--threads", 1, "--json")
    assert "warning" not in done.stderr.lower()
    assert wagner.json("verify", run)["valid"]
    return json.loads(done.stdout)


def steps(wagner, run):
    with h5py.File(wagner.directory / run / "run.h5") as record:
        return record["steps"]["seconds"].tolist()


def test_a_stopped_attack_goes_on_from_its_store(wagner):
    (store,) = wagner.directory.glob("attack/*.store")
    wagner("store", "check", store)
    earlier = steps(wagner, "attack")
    resumed, solved = resume(wagner, "attack", "attack"), resume(wagner, "attack", "solved")
    assert (resumed["lists"], positions(resumed)) == (solved["lists"], positions(solved))
    assert steps(wagner, "attack")[: len(earlier)] == earlier


def test_a_published_result_verifies(wagner):
    assert wagner.json("verify", "solved/solutions.json")["valid"]


@pytest.mark.parametrize("command", ["collide", "dlog"])
def test_a_stopped_search_keeps_its_points(wagner, command):
    points = wagner.directory / command / "search.points"
    earlier = points.read_bytes()
    resume(wagner, command, command)
    assert points.read_bytes().startswith(earlier)
