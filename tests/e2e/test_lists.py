"""The kinds xor, sum and matrix, against exhaustive search and plain Python."""

import hashlib
import itertools
import operator
import random
import re
import struct
from functools import reduce

import h5py
import numpy as np
import pytest
from instances import configure, positions


def write_lists(wagner, lists):
    for number, values in enumerate(lists):
        wagner.write(f"{number}.txt", "".join(f"{value:x}\n" for value in values))
    return [f"{number}.txt" for number in range(len(lists))]


def all_solutions(wagner, config, **options):
    report = wagner.json("attack", config, "--solutions", "all", status=None, **options)
    assert report["status"] == ("solved" if report["solutions"] else "exhausted")
    return positions(report)


def xor(values):
    return reduce(operator.xor, values)


@pytest.mark.parametrize("seed", range(30))
def test_xor_and_sum_agree_with_exhaustive_search(wagner, seed):
    draw = random.Random(seed)
    count = draw.randint(2, 7)
    modulus = (1 << draw.randint(1, 12), draw.randint(3, 3000))[seed % 3 == 2]
    most = int(40000 ** (1 / count))
    lists = [[draw.randrange(modulus) for _ in range(draw.randint(1, most))] for _ in range(count)]
    target = draw.randrange(modulus)
    keys = {"kind": "sum", "modulus": str(modulus)}
    if seed % 3 == 0:
        keys = {"kind": "xor", "bits": modulus.bit_length() - 1}
    total = xor if seed % 3 == 0 else lambda values: sum(values) % modulus
    expected = [
        indices
        for indices in itertools.product(*(range(len(values)) for values in lists))
        if total(map(operator.getitem, lists, indices)) == target
    ]
    plan = {"list_bits": 2} if seed % 2 and max(map(len, lists)) > 3 and modulus > 100 else {}
    config = configure(
        wagner, plan=plan, **keys, lists=write_lists(wagner, lists), target=f"{target:x}"
    )
    assert all_solutions(wagner, config, ranks=2 if seed % 5 == 0 else None) == expected


@pytest.mark.parametrize("count", [2, 3, 4, 5])
def test_one_list_gives_each_set_of_distinct_entries_once(wagner, count):
    draw = random.Random(count)
    values = [draw.randrange(64) for _ in range(18)]
    expected = [
        indices
        for indices in itertools.combinations(range(len(values)), count)
        if xor(values[index] for index in indices) == 0
    ]
    config = configure(wagner, kind="xor", bits=6, k=count, lists=write_lists(wagner, [values]))
    assert all_solutions(wagner, config) == expected != []


@pytest.mark.parametrize(
    ("keys", "modulus", "count", "size"),
    [
        ({"kind": "xor", "bits": 2048}, None, 4, 600),
        ({"kind": "xor", "bits": 100}, None, 3, 1500),
        ({"kind": "sum", "modulus": "2^130"}, 1 << 130, 5, 60),
        ({"kind": "sum", "modulus": str(2**256 - 189)}, 2**256 - 189, 4, 200),
    ],
)
def test_sweeping_all_constants_finds_a_planted_solution(wagner, keys, modulus, count, size):
    draw = random.Random(size)
    limit = modulus or 1 << keys["bits"]
    lists = [[draw.randrange(limit) for _ in range(size + number)] for number in range(count)]
    planted = tuple(draw.randrange(size) for _ in lists)
    chosen = list(map(operator.getitem, lists, planted))
    target = f"{sum(chosen) % modulus if modulus else xor(chosen):x}"
    files = write_lists(wagner, lists)
    config = configure(wagner, plan={"list_bits": 11}, **keys, lists=files, target=target)
    done = wagner("attack", config, "--run-dir", "run")
    assert re.search(r"No solution is likely: .* odds are 1 in", done.stderr)
    assert " ".join(map(str, planted)) in done.stdout
    wagner("verify", "run")


def test_a_thousand_and_twenty_four_lists(wagner):
    config = configure(wagner, kind="xor", bits=90, generator="sha256", k=1024, entries=1000)
    assert len(wagner.json("attack", config)["solutions"][0]["positions"]) == 1024


@pytest.mark.parametrize("seed", range(16))
def test_matrices_agree_with_exhaustive_search(wagner, seed):
    draw = random.Random(seed)
    blocks, size, rows = draw.randint(1 + seed % 2, 4), draw.randint(2, 6), draw.randint(2, 9)
    # Rows repeat, so the rank is low, and columns repeat too.
    columns = [draw.randrange(1 << rows) * (1 + (1 << rows)) for _ in range(blocks * size)]
    ranges = [range(block * size, (block + 1) * size) for block in range(blocks)]
    keys = {"goal": "collision"}
    choices = [[*itertools.combinations(block, 2), (block[0], block[0])] for block in ranges]
    if seed % 2:
        keys = {"goal": "preimage", "target": f"{xor(columns[draw.choice(r)] for r in ranges):x}"}
        choices = [[(column,) for column in block] for block in ranges]
    expected = sorted(
        picks
        for picks in (sum(choice, ()) for choice in itertools.product(*choices))
        if xor(columns[pick] for pick in picks) == int(keys.get("target", "0"), 16)
        and (seed % 2 or picks[::2] != picks[1::2])
    )
    (file,) = write_lists(wagner, [columns])
    config = configure(wagner, kind="matrix", r=2 * rows, w=blocks, file=file, **keys)
    assert all_solutions(wagner, config) == expected
    one = wagner.json("attack", config, status=0 if expected else 1)
    assert len(one["solutions"]) == min(1, len(expected))


@pytest.mark.parametrize("goal", ["collision", "preimage"])
def test_a_large_matrix_of_low_rank_is_linearized(wagner, goal):
    draw = random.Random(1)
    columns = [draw.getrandbits(70) << 58 for _ in range(20 * 512)]
    keys = {"target": f"{draw.getrandbits(70) << 58:x}"} if goal == "preimage" else {}
    (file,) = write_lists(wagner, [columns])
    config = configure(wagner, kind="matrix", r=128, w=20, file=file, goal=goal, **keys)
    report = wagner.json("attack", config)
    assert report["method"] == "linearized"
    total = xor(columns[position] for position in report["solutions"][0]["positions"])
    assert total == int(keys.get("target", "0"), 16)
    if keys:
        assert (
            "outside the space"
            in wagner("attack", config, "--set", "problem.target=1", status=1).stderr
        )


@pytest.mark.parametrize(("name", "bits"), [("sha256", 20), ("sha256", 300), ("blake2b", 777)])
def test_hash_generators_follow_their_documented_layout(wagner, name, bits):
    def entry(number, index):
        blocks = -(-bits // (8 * hashlib.new(name).digest_size))
        stream = b"".join(
            hashlib.new(name, b"ab" + struct.pack("<IQ", number, index * blocks + block)).digest()
            for block in range(blocks)
        )
        return int.from_bytes(stream, "big") >> (8 * len(stream) - bits)

    keys = {"kind": "xor", "bits": bits, "generator": name, "prefix": "6162", "k": 2}
    config = configure(wagner, **keys, entries=500, target=f"{entry(0, 123) ^ entry(1, 499):x}")
    assert (123, 499) in all_solutions(wagner, config)


def test_the_aes_generator_gives_the_known_answers_of_fips_197_and_sp_800_38d(wagner):
    # Under the zero key, block 0 is GCM's H of test case 1, and block 1 its tag.
    target = 0x66E94BD4EF8A2C3B884CFA59CA342B2E ^ 0x58E2FCCEFA7E3061367F1D57A4E7455A
    keys = {"kind": "xor", "bits": 128, "generator": "aes", "key": "00" * 16, "distinct": True}
    config = configure(wagner, **keys, k=2, entries=9, target=f"{target:x}")
    assert all_solutions(wagner, config) == [(0, 1)]


VALUES = [random.Random(index).getrandbits(72 if index % 3 else 30) for index in range(700)]


def solve_against(wagner, file, status=0, **keys):
    wagner.write("other.txt", f"5\n{VALUES[603]:x}\n")
    config = configure(wagner, kind="xor", bits=72, lists=[file, "other.txt"], **keys)
    done = wagner("attack", config, status=status)
    assert status != 0 or " 603 1\n" in done.stdout
    return done.stderr


@pytest.mark.parametrize(
    ("start", "line", "encoding"),
    [
        ("", "0x{:018X}\r\n", "utf-8-sig"),
        ("# values\n\n", " {:x}  # a remark\n\n", "utf-8"),
        ("", '"{:x}",\r', "utf-8"),
        ("", "{:x}\r\n", "utf-16"),
        ("My values\n", "{:x}\n", "utf-8"),
    ],
)
def test_text_as_people_save_it_gives_the_clean_answer(wagner, start, line, encoding):
    wagner.write("list.txt", (start + "".join(map(line.format, VALUES))).encode(encoding))
    assert ("skipped as a title" in solve_against(wagner, "list.txt")) == start.startswith("My")


def test_a_title_that_could_be_a_value_needs_a_key(wagner):
    text = "".join(f"{value:x}\n" for value in VALUES)
    wagner.write("list.txt", "decade\n" + text)
    solve_against(wagner, "list.txt", skip_lines=[1, 0])
    wagner.write("list.txt", "12345g78\n" + text)
    assert "skip_lines = 1" in solve_against(wagner, "list.txt", status=2)
    wagner.write("list.txt", text + "12O4\n")
    assert "list.txt:701" in solve_against(wagner, "list.txt", status=2)
    wagner.write("list.txt", text + "1" + "0" * 18)
    assert "more than 72 bits" in solve_against(wagner, "list.txt", status=2)


def test_binary_formats_are_read_and_refused_when_truncated(wagner):
    raw = b"".join(value.to_bytes(9, "big") for value in VALUES)
    words = np.array([[value >> 64, value & (2**64 - 1)] for value in VALUES], dtype=np.uint64)
    wagner.write("list.bin", raw)
    np.save(wagner.directory / "words.npy", words)
    np.save(wagner.directory / "bytes.npy", np.frombuffer(raw, np.uint8).reshape(-1, 9))
    with h5py.File(wagner.directory / "list.h5", "w") as file:
        file.create_dataset("group/values", data=words.astype(">u8"), compression="gzip")
    for name in ("list.bin", "words.npy", "bytes.npy", "list.h5"):
        solve_against(wagner, name)
        wagner.write(name, (wagner.directory / name).read_bytes()[:-5])
        assert f"{name} is truncated" in solve_against(wagner, name, status=2)
    wagner.write("little.raw", b"".join(value.to_bytes(9, "little") for value in VALUES))
    solve_against(wagner, "little.raw", byte_order="little")


@pytest.mark.parametrize("last", ["abcdef0123", "1bcdef0123"])
@pytest.mark.parametrize("count", [2, 4])
def test_a_million_equal_values_end_promptly(wagner, count, last):
    wagner.write("same.txt", "abcdef0123\n" * 1000000)
    wagner.write("last.txt", f"{last}\n" * 1000000)
    config = configure(wagner, kind="xor", bits=40, lists=["same.txt"] * (count - 1) + ["last.txt"])
    wagner("attack", config, "--memory", "256MiB", status=0 if last.startswith("a") else 1)


def test_constant_bits_cost_an_xor_nothing_and_are_refused_in_a_sum(wagner):
    draw = random.Random(1)
    lists = [[draw.getrandbits(44) << 30 for _ in range(50000)] for _ in range(4)]
    files = write_lists(wagner, lists)
    done = wagner("attack", configure(wagner, kind="xor", bits=100, lists=files))
    assert "No solution is likely" not in done.stderr
    config = configure(wagner, kind="sum", modulus="2^74", lists=files)
    assert "too skewed" in wagner("attack", config, "--time-limit", "60s", status=2).stderr


@pytest.mark.parametrize("name", ["xor", "xor-generated", "sum", "matrix", "equihash", "small"])
def test_the_examples_run(wagner, name):
    wagner("attack", wagner.root / f"config/{name}.toml", "--run-dir", "run")
    wagner("verify", "run", "--problem", wagner.root / f"config/{name}.toml")


def test_a_result_is_verified_with_its_inputs_beside_it(wagner):
    names = write_lists(wagner, [[1, 2], [3, 2]])
    wagner("attack", configure(wagner, kind="xor", bits=8, lists=names), "--run-dir", "run")
    for name in names:
        (wagner.directory / name).rename(wagner.directory / "run" / name)
    assert wagner.json("verify", "run")["valid"]
    wagner.write("run/0.txt", "0\n2\n")
    assert "another SHA-256" in wagner.json("verify", "run", status=1)["reason"]
