"""Equihash against Zcash's vectors and a naive solver."""

import hashlib
import itertools
import json
import struct
from collections import defaultdict

import pytest
from instances import ON_DISK, configure, positions, sets


def rows_of(vectors, *kinds):
    rows = map(json.loads, (vectors / "equihash.jsonl").read_text().splitlines())
    return [row for row in rows if row["kind"] in kinds]


def config_of(wagner, row):
    return configure(wagner, kind="equihash", n=row["n"], k=row["k"], header=row["header"])


def solve(wagner, config, *options, **keywords):
    return wagner.json("attack", config, "--solutions", "all", *options, status=None, **keywords)


def naive_solutions(n, k, header):
    bits, slices = n // (k + 1), 512 // n
    person = b"ZcashPoW" + struct.pack("<II", n, k)
    entries = []
    for index in range(2 << bits):
        message = header + struct.pack("<I", index // slices)
        digest = hashlib.blake2b(message, digest_size=slices * n // 8, person=person).digest()
        entries.append(
            (int.from_bytes(digest[index % slices * n // 8 :][: n // 8], "big"), (index,))
        )
    for height in range(1, k + 1):
        classes = defaultdict(list)
        for entry in sorted(entries, key=lambda entry: entry[1]):
            classes[entry[0] >> (n - height * bits if height < k else 0)].append(entry)
        entries = [
            (left[0] ^ right[0], left[1] + right[1])
            for members in classes.values()
            for left, right in itertools.combinations(members, 2)
            if not set(left[1]) & set(right[1])
        ]
    return sorted(indices for _, indices in entries)


@pytest.mark.parametrize(("n", "k"), [(8, 1), (24, 2), (32, 3), (40, 4), (48, 5), (72, 8), (72, 5)])
def test_a_range_of_nonces_agrees_with_a_naive_solver(wagner, n, k):
    headers = [b"test" + (254 + nonce).to_bytes(32, "little") for nonce in range(4)]
    config = configure(wagner, kind="equihash", n=n, k=k, header=headers[0].hex(), nonces=4)
    found = sorted(
        (row["header"], tuple(row["positions"])) for row in solve(wagner, config)["solutions"]
    )
    assert found == sorted(
        (header.hex(), indices) for header in headers for indices in naive_solutions(n, k, header)
    )


def test_the_solver_finds_zcashs_solutions(wagner, vectors):
    for row in rows_of(vectors, "solver", "block"):
        report = solve(wagner, config_of(wagner, row))
        known = sorted(map(tuple, row["solutions"]))
        assert set(known) <= set(positions(report))
        assert (row["n"], row["kind"]) != (96, "solver") or known == positions(report)
        assert "minimal_hex" not in row or row["minimal_hex"] in [
            solution["packed"] for solution in report["solutions"]
        ]


def test_verify_reads_both_forms_and_refuses_invalid_rows(wagner, vectors):
    for row in rows_of(vectors, "solver", "block", "invalid"):
        claims = [*map(str, row["solutions"]), *filter(None, [row.get("minimal_hex")])]
        for claim in claims:
            arguments = (wagner.write("claim.txt", claim), "--problem", config_of(wagner, row))
            wagner("verify", *arguments, status=1 if row["kind"] == "invalid" else 0)


def test_references_and_positions_agree_on_any_ranks_and_place(wagner, vectors):
    row = rows_of(vectors, "solver")[0]
    known = sorted(map(tuple, row["solutions"]))
    for ranks, options in (
        (3, ()),
        (2, ON_DISK),
        (None, sets(plan_representation="value+positions")),
    ):
        assert positions(solve(wagner, config_of(wagner, row), *options, ranks=ranks)) == known


def test_144_5_runs_in_256_mebibytes_with_a_store(wagner, vectors):
    row = next(row for row in rows_of(vectors, "solver") if row["n"] == 144)
    in_ram = solve(wagner, config_of(wagner, row), "--memory", "3GiB")
    on_disk = solve(wagner, config_of(wagner, row), "--memory", "256MiB", ranks=2, timeout=600)
    assert on_disk["store_bytes_written"] > 0 == in_ram["store_bytes_written"]
    assert (positions(on_disk), on_disk["lists"]) == (positions(in_ram), in_ram["lists"])
