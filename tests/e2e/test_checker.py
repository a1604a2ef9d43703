"""The referee's checker, against published vectors and against the program."""

import hashlib
import importlib.util
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

CHECKER = Path(__file__).resolve().parents[2] / "analysis" / "wagner_analysis" / "check.py"
specification = importlib.util.spec_from_file_location("check", CHECKER)
checker = importlib.util.module_from_spec(specification)
specification.loader.exec_module(checker)

FSB48 = {
    "kind": "fsb",
    "variant": 48,
    "n": 3 << 17,
    "w": 24,
    "r": 192,
    "p": 197,
    "goal": "collision",
}


def check(problem, solution):
    return checker.check({"version": 1, "problem": problem, "solutions": [solution]}, Path())[0]


def assert_invalid(problem, solution, reason=None):
    with pytest.raises(checker.Invalid, match=reason):
        check(problem, solution)


def run_checker(*arguments, status=0):
    """Without any installed package."""
    command = [sys.executable, "-I", "-S", CHECKER, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == status and "Traceback" not in done.stderr, done.stdout + done.stderr
    return done.stdout + done.stderr


def rows_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_primitives_give_their_standards_examples():
    key, block = bytes(range(16)), bytes.fromhex("00112233445566778899aabbccddeeff")
    assert checker.aes128(key, block).hex() == "69c4e0d86a7b0430d8cdb78070b4c55a"
    assert checker.whirlpool(b"abc").hex().startswith("4e2448a4c6f486bb16b6562c73b4020bf3043e3a")
    assert checker.pi_parities(20) == "".join(
        str(int(digit) % 2) for digit in "14159265358979323846"
    )


def test_the_collision_of_2009_holds_and_nothing_near_it(vectors):
    positions = json.loads(f"[{(vectors / 'fsb48-published-collision.txt').read_text()}]")
    assert "collision in the compression function of FSB48" in check(
        FSB48, {"positions": positions}
    )
    assert_invalid(FSB48, {"positions": [positions[0] + 1, *positions[1:]]}, "do not sum")
    assert_invalid(FSB48, {"positions": sorted(2 * positions[::2])}, "inputs are equal")
    assert_invalid(FSB48, {"positions": positions + positions[:1] * 2}, "in each block")
    assert_invalid(FSB48, {"positions": positions, "values": ["00"] * 48}, "listed values")
    assert_invalid(FSB48 | {"r": 8}, {"positions": positions}, "not FSB48's")


def test_fsb48_digests_are_the_designers(vectors):
    rows = [
        row
        for row in json.loads((vectors / "fsb.json").read_text())["digests"]
        if row["variant"] == 48
    ]
    digests = [checker.digest("fsb48", bytes.fromhex(row["message_hex"])).hex() for row in rows]
    assert rows and digests == [row["digest_hex"] for row in rows]


def test_zcashs_solutions_hold_and_its_invalid_ones_do_not(vectors):
    for row in rows_of(vectors / "equihash.jsonl"):
        problem = {key: row[key] for key in ("n", "k", "header")}
        problem |= {"kind": "equihash", "personalization": "ZcashPoW"}
        for positions in row["solutions"]:
            judge = assert_invalid if row["kind"] == "invalid" else check
            judge(problem, {"positions": positions})


def test_the_published_logarithms_hold(vectors):
    solved = [row for row in rows_of(vectors / "curves.jsonl") if row.get("log")]
    assert len(solved) > 3
    for row in solved:
        problem = {"kind": "ecdlp", "curve": row["name"], "P": row["P"], "Q": row["Q"]}
        assert row["name"] in check(problem, {"log": str(int(str(row["log"]), 0))})
        assert_invalid(problem, {"log": "5"}, "is not Q")


@pytest.mark.parametrize("name", ["sha256", "blake2b-256", "sha3-256", "whirlpool", "fsb48"])
def test_collisions_of_the_program_hold(wagner, name):
    wagner("collide", "--hash", name, "--bits", 21, "--prefix", "hello", "--run-dir", "run")
    document = json.loads((wagner.directory / "run" / "solutions.json").read_text())
    problem, [solution] = document["problem"], document["solutions"]
    assert "first 21 bits" in check(problem, solution)
    assert_invalid(problem | {"bits": 48}, solution, "digests start")
    assert_invalid(problem, {"messages": solution["messages"][:1] * 2}, "the same")


def test_input_files_are_found_by_name_and_held_to_their_digests(tmp_path):
    content = b"\xef\xbb\xbfvalue\r\n0f\r\n\r\n# note\r\n0xF0\r\n33\r\n"
    (tmp_path / "list.txt").write_bytes(content)
    problem = {
        "kind": "xor",
        "bits": 8,
        "target": "ff",
        "lists": ["/gone/list.txt"],
        "k": 2,
        "distinct": True,
    }
    inputs = [{"file": "/gone/list.txt", "sha256": hashlib.sha256(content).hexdigest()}]
    document = {
        "version": 1,
        "problem": problem,
        "inputs": inputs,
        "solutions": [{"positions": [0, 1]}],
    }
    (tmp_path / "solutions.json").write_text(json.dumps(document))
    assert "Valid" in run_checker(tmp_path)
    (tmp_path / "list.txt").write_bytes(content + b"44\n")
    assert "SHA-256" in run_checker(tmp_path, status=1)
    (tmp_path / "list.txt").unlink()
    assert "--inputs" in run_checker(tmp_path, status=2)


@pytest.mark.parametrize("content", ["", "[]", '{"version": 1}', '{"version": 2}'])
def test_other_files_cannot_be_checked(tmp_path, content):
    (tmp_path / "solutions.json").write_text(content)
    assert "Cannot check" in run_checker(tmp_path, status=2)


def assert_checker_agrees(wagner, config, *overrides):
    settings = [word for override in overrides for word in ("--set", f"problem.{override}")]
    wagner("attack", config, *settings, "--run-dir", "run", "--seed", 1)
    path = wagner.directory / "run" / "solutions.json"
    document = json.loads(path.read_text())
    assert checker.check(document, path.parent)
    solution = document["solutions"][0]
    solution["positions"][0] ^= 1
    del solution["values"]
    with pytest.raises(checker.Invalid):
        checker.check(document, path.parent)


@pytest.mark.parametrize(
    ("config", "overrides"),
    [
        ("small", []),
        ("small", ["r=61", "goal=preimage", "target=abc"]),
        ("matrix", []),
        ("xor", []),
        ("xor-generated", ["bits=37"]),
        ("sum", ["modulus=1000000007", "target=abc"]),
        ("sum", ["modulus=2^33", "target=abc", "generator=blake2b", "distinct=true", "k=4"]),
        ("equihash", ["n=48", "k=5"]),
    ],
)
def test_attacks_of_the_program_hold(wagner, config, overrides):
    assert_checker_agrees(wagner, wagner.root / "config" / f"{config}.toml", *overrides)


@pytest.mark.parametrize("name", ["list.npy", "list.raw"])
def test_binary_lists_are_read_as_the_program_reads_them(wagner, name):
    values = np.random.default_rng(1).integers(1 << 24, size=2000).astype("<u4")
    np.save(wagner.directory / "list.npy", values)
    wagner.write("list.raw", b"".join(int(value).to_bytes(3, "big") for value in values))
    problem = f'[problem]\nkind = "xor"\nbits = 24\nlists = ["{name}"]\nk = 4\ntarget = "1"\n'
    assert_checker_agrees(wagner, wagner.write("problem.toml", problem))


def test_a_logarithm_of_the_program_holds(wagner):
    wagner("dlog", wagner.root / "config" / "ecdlp" / "example.toml", "--run-dir", "run")
    assert "* P = Q" in run_checker(wagner.directory / "run")
