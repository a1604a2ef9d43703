"""wagner collide, checked with hashlib and wagner hash."""

import hashlib
import json
import os
import signal
import time

import h5py
import pytest

SHA = ["collide", "--hash", "sha256"]
THESIS_PAIR = "d8 10 d0 d1 f9 a5\n6e 80 31 0b fd c2\n"


def check(result, name, bits, prefix=b""):
    first, second = map(bytes.fromhex, result["messages"])
    assert first != second
    for message in first, second:
        digest = hashlib.new(name, message).digest()
        assert message.startswith(prefix)
        assert int.from_bytes(digest, "big") >> (8 * len(digest) - bits) == int(
            result["digest"], 16
        )


def wait_until(condition, process):
    deadline = time.monotonic() + 60
    while not condition():
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.005)


def test_breaks_the_whole_fsb48_hash(wagner):
    result = wagner.json("collide", "--variant", 48, "--seed", 1, "--run-dir", "r")
    files = wagner.json("hash", "--variant", 48, "r/message1.bin", "r/message2.bin")["files"]
    assert [file["digest"] for file in files] == [result["digest"]] * 2
    assert "the whole FSB48 hash" in wagner("verify", "r").stdout
    again = wagner.json("collide", "--run-dir", "r")
    assert (again["messages"], again["evaluations"]) == (result["messages"], result["evaluations"])


@pytest.mark.parametrize(
    ("name", "method", "bits"),
    [
        ("sha256", "parallel", 35),
        ("blake2b", "parallel", 32),
        ("md5", "floyd", 27),
        ("sha1", "brent", 1),
    ],
)
def test_collides_after_a_prefix(wagner, name, method, bits):
    arguments = ["--hash", name.upper(), "--bits", bits, "--method", method, "--prefix", "Dear Bob"]
    check(wagner.json("collide", *arguments, "--seed", 2), name, bits, b"Dear Bob")


def test_three_ranks_share_a_configured_search_and_record_it(wagner):
    prefix = bytes(range(256)) * 3
    wagner.write("start", prefix)
    wagner.write("c.toml", "[problem]\nkind='collision'\nhash='sha256'\nprefix_file='start'\n")
    result = wagner.json("collide", "c.toml", "--bits", 36, "--seed", 3, "--run-dir", "r", ranks=3)
    check(result, "sha256", 36, prefix)
    with h5py.File(wagner.directory / "r" / "run.h5") as record:
        assert set(record["steps"]["rank"][:]) == {0, 1, 2}
        assert 0.9 < sum(record["steps"]["entries_in"][:]) / result["evaluations"] <= 1


def test_keeps_its_points_through_kills_and_other_rank_counts(wagner):
    arguments = [*SHA, "--bits", 80, "--trail-bits", 12, "--run-dir", "r"]
    points = wagner.directory / "r" / "search.points"
    size = 512
    for ranks in None, 2:
        process = wagner.start(*arguments, ranks=ranks)
        try:
            wait_until(lambda size=size: points.exists() and points.stat().st_size > size, process)
        finally:
            os.killpg(process.pid, signal.SIGKILL)
            process.communicate()
        size = points.stat().st_size
    done = wagner(*arguments, "--time-limit", "2s", "--json", status=75)
    assert "points from r/search.points" in done.stderr and "Resume with" in done.stderr
    assert json.loads(done.stdout)["evaluations"] > 0


def test_finds_the_answer_in_the_points_of_another_run(wagner):
    first = wagner.json(*SHA, "--bits", 36, "--seed", 4, "--run-dir", "a")
    merged = wagner.json(*SHA, "--bits", 36, "--seed", 5, "--merge", "a")
    assert merged["messages"] == first["messages"]
    assert merged["evaluations"] < first["evaluations"] / 10
    assert "another search" in wagner(*SHA, "--bits", 37, "--merge", "a", status=2).stderr
    other_trails = wagner(*SHA, "--bits", 36, "--trail-bits", 13, "--merge", "a", status=2)
    assert "same --trail-bits" in other_trails.stderr


def test_floyd_resumes_to_the_same_answer(wagner):
    arguments = [*SHA, "--bits", 36, "--method", "floyd", "--seed", 6]
    whole = wagner.json(*arguments)
    stopped = wagner.json(*arguments, "--run-dir", "r", "--time-limit", "0.001s", status=75)
    assert 0 < stopped["evaluations"] < whole["evaluations"]
    resumed = wagner.json("collide", "--run-dir", "r")
    assert (resumed["messages"], resumed["evaluations"]) == (
        whole["messages"],
        whole["evaluations"],
    )
    assert "problem.bits" in wagner(*SHA, "--bits", 30, "--run-dir", "r", status=2).stderr


def test_verifies_the_pair_of_the_thesis(wagner):
    problem = ["--problem", wagner.root / "config" / "collide-fsb48.toml"]
    assert "3b5f861e2275" in wagner("verify", "-", *problem, input=THESIS_PAIR).stdout
    wagner("verify", "-", *problem, input='["D810D0D1F9A5", "0x6e80310bfdc2"]')
    wagner("verify", "-", *problem, input=THESIS_PAIR.replace("c2", "c3"), status=1)
    wagner("verify", "-", *problem, input="d810d0d1f9a5", status=2)


@pytest.mark.parametrize(
    ("tamper", "reason"),
    [
        (lambda problem, found: found.update(messages=found["messages"][:1] * 2), "the same"),
        (lambda problem, found: found.update(digest="0"), "not 0"),
        (lambda problem, found: problem.update(bits=200), "differ"),
        (lambda problem, found: problem.update(prefix_hex="00" * 9), "prefix"),
    ],
)
def test_refuses_a_false_claim(wagner, tamper, reason):
    wagner(*SHA, "--bits", 20, "--seed", 7, "--run-dir", "r")
    document = json.loads((wagner.directory / "r" / "solutions.json").read_text())
    tamper(document["problem"], document["solutions"][0])
    assert reason in wagner.json("verify", "-", input=json.dumps(document), status=1)["reason"]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("", "--variant 48"),
        ("--hash sha265", "did you mean"),
        ("--variant 48 --bits 49", "only 48 bits"),
        ("--variant 256 --bits 97", "1 to 96"),
        ("--variant 48 --hash md5", "exclude each other"),
        ("--variant 48 --method rho", "floyd, brent"),
        ("--variant 48 --prefix-hex abc", "two hex digits"),
        ("--variant 48 --method floyd --trail-bits 3", "--method parallel"),
        ("--variant 48 --merge nowhere", "nowhere"),
        ("--variant 48 --memory 1KiB", "--memory"),
        ("c.toml --set problem.bit=3", "did you mean 'bits'"),
        ("c.toml --set problem.bits=128", "96 bits or fewer"),
    ],
)
def test_refuses_before_it_writes(wagner, arguments, complaint):
    wagner.write("c.toml", "[problem]\nkind = 'collision'\nhash = 'md5'\n")
    assert complaint in wagner("collide", *arguments.split(), status=2).stderr
    assert not (wagner.directory / "runs").exists()


@pytest.mark.parametrize(
    ("offset", "warning"), [(100, "damaged header"), (600, "1 damaged record")]
)
def test_goes_on_after_damage_to_its_points(wagner, offset, warning):
    wagner(*SHA, "--bits", 32, "--seed", 8, "--run-dir", "r")
    for checkpoint in (wagner.directory / "r").glob("checkpoint*"):
        checkpoint.unlink()
    points = bytearray((wagner.directory / "r" / "search.points").read_bytes())
    points[offset] ^= 1
    wagner.write("r/search.points", bytes(points))
    done = wagner("collide", "--run-dir", "r", "--json")
    assert warning in done.stderr
    check(json.loads(done.stdout), "sha256", 32)
