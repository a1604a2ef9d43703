#!/usr/bin/env python3
"""Checks a solutions.json from the definitions alone.

This file needs only Python's standard library, and shares nothing with the program that found the
solutions. Exit status: 0 all solutions hold; 1 one does not; 2 the file cannot be checked.
"""

import argparse
import ast
import decimal
import hashlib
import json
import re
import sys
from collections.abc import Callable, Sequence
from functools import cache, reduce
from operator import xor
from pathlib import Path
from typing import Any

Table = dict[str, Any]
Files = dict[str, bytes]
Point = tuple[int, int] | None

# n, w, r and p of FSB's variants.
FSB = {
    48: (3 << 17, 24, 192, 197),
    160: (5 << 18, 80, 640, 653),
    224: (7 << 18, 112, 896, 907),
    256: (1 << 21, 128, 1024, 1061),
    384: (23 << 16, 184, 1472, 1483),
    512: (31 << 16, 248, 1984, 1987),
}
# p, a and b of prime curves; the modulus's exponents, a and b of binary ones.
CURVES: dict[str, tuple[int | list[int], int, int]] = {
    "ECCp-79": (0x62CE5177412ACA899CF5, 0x39C95E6DDDB1BC45733C, 0x1F16D880E89D5A1C0ED1),
    "ECCp-89": (0x158685C903F1643908BA955, 0x6F39B6CC51504A8AC22E63, 0x647E7EA1062AE69A7D1037),
    "ECCp-97": (
        0x16EA1595ED21AE4D8D8420E35,
        0x47370916A603B07657C305C4,
        0x1124DF86D04064F503D9925AF,
    ),
    "ECCp-109": (
        0x1BD579792B380B5B521E6D9FB599,
        0xFD4C926FD178E9805E663021744,
        0x153D3CBB508FFE3A7F31FF4FAFFD,
    ),
    "secp112r1": (
        0xDB7C2ABF62E35E668076BEAD208B,
        0xDB7C2ABF62E35E668076BEAD2088,
        0x659EF8BA043916EEDE8911702B22,
    ),
    "ECC2K-95": ([97, 6, 0], 0, 1),
    "ECC2K-108": ([109, 9, 2, 1, 0], 1, 1),
    "ECC2K-130": ([131, 13, 2, 1, 0], 0, 1),
}


class Invalid(Exception):
    """The claim is false."""


def require(condition: bool, reason: str) -> None:
    if not condition:
        raise Invalid(reason)


def times(a: int, b: int, modulus: int) -> int:
    """The product of two polynomials over GF(2), modulo a third."""
    product = 0
    for bit in f"{b:b}":
        product = min(product << 1, product << 1 ^ modulus) ^ (a if bit == "1" else 0)
    return product


def power(a: int, exponent: int, modulus: int) -> int:
    result = 1
    for bit in f"{exponent:b}":
        result = times(times(result, result, modulus), a if bit == "1" else 1, modulus)
    return result


@cache
def pi_parities(count: int) -> str:
    """The parities of pi's first decimals, by the Chudnovsky series."""

    def terms(low: int, high: int) -> tuple[decimal.Decimal, ...]:
        if high - low == 1:
            p = -(6 * low - 5) * (2 * low - 1) * (6 * low - 1)
            q = low**3 * 640320**3 // 24
            return tuple(map(decimal.Decimal, (p, q, p * (13591409 + 545140134 * low))))
        (p1, q1, t1), (p2, q2, t2) = terms(low, (low + high) // 2), terms((low + high) // 2, high)
        return p1 * p2, q1 * q2, t1 * q2 + p1 * t2

    digits = count + 30
    with decimal.localcontext(decimal.Context(prec=digits, Emax=decimal.MAX_EMAX)) as context:
        _, q, t = terms(1, digits // 14 + 2)
        root, context.prec = decimal.Decimal(10005**-0.5), 10
        while context.prec < digits:  # Newton's iteration for 1 / sqrt(10005)
            context.prec = min(2 * context.prec - 4, digits)
            root += root * (1 - 10005 * root * root) / 2
        pi = 426880 * 10005 * root * q / (13591409 * q + t)
    return str(pi)[2 : 2 + count].translate(str.maketrans("0123456789", "0101010101"))


def fsb_column(index: int, n: int, r: int, p: int) -> int:
    stride = 8 * (p // 8 + 1)
    vector, shift = divmod(index, r)
    bits = pi_parities(-(-n // r) * stride)[vector * stride :][:p]
    return int((bits[p - shift :] + bits)[:r], 2)


def padded(message: bytes, block_bits: int, length_bits: int) -> str:
    bits = "".join(f"{byte:08b}" for byte in message) + "1"
    return (
        bits + "0" * (-(len(bits) + length_bits) % block_bits) + f"{len(bits) - 1:0{length_bits}b}"
    )


def whirlpool(message: bytes) -> bytes:
    e, r = [[int(digit, 16) for digit in box] for box in ("1b9cd6f3e874a250", "7cbde49f638a2510")]
    halves = [(e[byte >> 4], e.index(byte & 15)) for byte in range(256)]
    box = [e[a ^ r[a ^ b]] << 4 | e.index(b ^ r[a ^ b]) for a, b in halves]
    row = (1, 1, 4, 1, 8, 5, 2, 9)

    def round_(state: Sequence[int], key: Sequence[int]) -> list[int]:
        moved = [box[state[(i - 8 * (i % 8)) % 64]] for i in range(64)]
        return [
            reduce(
                xor, (times(moved[i & 56 | k], row[(i - k) % 8], 0x11D) for k in range(8)), key[i]
            )
            for i in range(64)
        ]

    chain, bits = [0] * 64, padded(message, 512, 256)
    for start in range(0, len(bits), 512):
        block = int(bits[start : start + 512], 2).to_bytes(64, "big")
        key, state = chain, list(map(xor, chain, block))
        for step in range(10):
            key = round_(key, box[8 * step : 8 * step + 8] + [0] * 56)
            state = round_(state, key)
        chain = [a ^ b ^ c for a, b, c in zip(chain, state, block, strict=True)]
    return bytes(chain)


def fsb_hash(variant: int, message: bytes) -> bytes:
    n, w, r, p = FSB[variant]
    width = (n // w // 256).bit_length() - 1
    state, bits = bytes(w), padded(message, w * width, 64)
    for start in range(0, len(bits), w * width):
        chosen = [int(bits[start + i * width : start + (i + 1) * width], 2) for i in range(w)]
        columns = [fsb_column(i * (n // w) + state[i] + 256 * chosen[i], n, r, p) for i in range(w)]
        state = reduce(xor, columns).to_bytes(w, "big")
    return whirlpool(state)[: variant // 8]


def digest(name: str, message: bytes) -> bytes:
    if name.startswith("fsb"):
        return fsb_hash(int(name[3:]), message)
    if name == "whirlpool":
        return whirlpool(message)
    if name == "blake2b-256":
        return hashlib.blake2b(message, digest_size=32).digest()
    return hashlib.new(name.replace("-", "_"), message).digest()


@cache
def aes_box(byte: int) -> int:
    return times(power(byte, 254, 0x11B), 0x1F, 0x101) ^ 0x63


def aes128(secret: bytes, block: bytes) -> bytes:
    key, state = list(secret), list(map(xor, secret, block))
    for step in range(10):
        word = [aes_box(key[i]) for i in (13, 14, 15, 12)]
        word[0] ^= power(2, step, 0x11B)
        for i in range(16):
            key[i] ^= word[i] if i < 4 else key[i - 4]
        moved = [aes_box(state[5 * i % 16]) for i in range(16)]
        row = (2, 3, 1, 1) if step < 9 else (1, 0, 0, 0)
        state = [
            reduce(
                xor, (times(moved[i & 12 | k], row[(k - i) % 4], 0x11B) for k in range(4)), key[i]
            )
            for i in range(16)
        ]
    return bytes(state)


def generated_value(problem: Table, number: int, index: int, bits: int) -> int:
    """The first `bits` bits of an entry's own blocks of the generator's stream."""
    name = problem["generator"]
    count = -(-bits // {"aes": 128, "sha256": 256, "blake2b": 512}[name])
    stream = b""
    for counter in range(index * count, (index + 1) * count):
        if name == "aes":
            stream += aes128(
                bytes.fromhex(problem["key"]), (number << 64 | counter).to_bytes(16, "big")
            )
        else:
            tail = (counter << 32 | number).to_bytes(12, "little")
            stream += digest(name, bytes.fromhex(problem["prefix"]) + tail)
    return int.from_bytes(stream, "big") >> 8 * len(stream) - bits


def stored_value(problem: Table, files: Files, number: int, index: int, bits: int) -> int:
    """Entry `index` of the problem's file `number`."""
    name = problem["file"] if "file" in problem else problem["lists"][number]
    data, ending = files[name], Path(name).suffix.lower()
    by_ending = {".npy": "npy", ".h5": "hdf5", ".hdf5": "hdf5", ".bin": "raw", ".raw": "raw"}
    by_start = {b"\x93NUM": "npy", b"\x89HDF": "hdf5"}
    form = problem.get("format", by_start.get(data[:4], by_ending.get(ending, "hex"))).lower()
    if form == "hex":
        skip = problem.get("skip_lines")
        values = hex_values(data, skip[number % len(skip)] if isinstance(skip, list) else skip)
        require(index < len(values), f"{name} has no entry {index}")
        return int(values[index], 16)
    if form == "raw":
        start, width, parts = 0, (bits + 7) // 8, 1
        little = problem.get("byte_order", "big").lower() == "little"
    elif form == "npy":
        text = 10 if data[6] == 1 else 12
        start = text + int.from_bytes(data[8:text], "little")
        header = ast.literal_eval(data[text:start].decode())
        kind, width, parts = header["descr"][:2], int(header["descr"][2:]), (*header["shape"], 1)[1]
        little = kind[0] != ">" and kind[1] in "ui"
        require(index < header["shape"][0], f"{name} has no entry {index}")
    else:
        raise ValueError(f"the standard library cannot read {name}; use 'wagner verify'")
    record = data[start + index * width * parts :][: width * parts]
    require(len(record) == width * parts, f"{name} has no entry {index}")
    pieces = [
        record[at : at + width][:: -1 if little else 1] for at in range(0, len(record), width)
    ]
    return int.from_bytes(b"".join(pieces), "big")


@cache
def hex_values(data: bytes, skip: int | None) -> list[str]:
    text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8", "replace")
    lines = re.split("\r\n?|\n", text)[int(skip or 0) :]
    lines = [line.split("#")[0].strip(" \t\f\v,;\"'\xa0\ufeff\x1a") for line in lines]
    values = [line for line in lines if line and not line.startswith("//")]
    has_title = skip is None and not re.fullmatch("(0[xX])?[0-9a-fA-F_]+", values[0])
    return values[has_title:]


def selected(solution: Table, count: int, value_at: Callable[[int, int], int]) -> list[int]:
    """The values at a solution's positions, which must be those that it lists."""
    positions = solution["positions"]
    require(len(positions) == count, f"there are {len(positions)} positions, not {count}")
    require(all(type(at) is int and at >= 0 for at in positions), "a position is no index")
    values = [value_at(number, at) for number, at in enumerate(positions)]
    listed = [int(value, 16) for value in solution.get("values", [])]
    require(listed in ([], values), "the listed values are not those at the positions")
    return values


def check_syndrome(problem: Table, solution: Table, files: Files) -> str:
    n, w, r, goal = problem["n"], problem["w"], problem["r"], problem["goal"]
    picks, positions = {"collision": 2, "preimage": 1}[goal], sorted(solution["positions"])
    blocks = [at // (n // w) for at in positions]
    require(
        blocks == sorted(picks * [*range(w)]), f"a {goal} has {picks} position(s) in each block"
    )
    if problem["kind"] == "matrix":
        subject = f"the {r} by {n} matrix in {problem['file']}, with {w} blocks"
        values = selected(solution, picks * w, lambda _, at: stored_value(problem, files, 0, at, r))
    else:
        p, variant = problem["p"], problem.get("variant")
        require(
            variant is None or FSB[variant] == (n, w, r, p), f"the sizes are not FSB{variant}'s"
        )
        subject = f"the compression function of FSB{variant or ''} (n={n}, w={w}, r={r}, p={p})"
        values = selected(solution, picks * w, lambda _, at: fsb_column(at, n, r, p))
    target = int(problem["target"], 16) if picks == 1 else 0
    require(reduce(xor, values) == target, f"the columns do not sum to {target:x}")
    require(picks == 1 or positions[::2] != positions[1::2], "the two inputs are equal")
    return (
        f"a collision in {subject}" if picks == 2 else f"a preimage of {target:x} under {subject}"
    )


def check_lists(problem: Table, solution: Table, files: Files) -> str:
    k, distinct, target = problem["k"], problem["distinct"], int(problem["target"], 16)
    modulus = int(problem["modulus"], 0) if problem["kind"] == "sum" else 1 << problem["bits"]
    bits = (modulus - 1).bit_length()

    def value_at(number: int, index: int) -> int:
        if "generator" not in problem:
            return stored_value(problem, files, number % len(problem["lists"]), index, bits)
        sizes = problem["entries"]
        require(index < (sizes[number] if isinstance(sizes, list) else sizes), f"no entry {index}")
        drawn = bits if modulus == 1 << bits else bits + 64
        return generated_value(problem, 0 if distinct else number, index, drawn) % modulus

    values = selected(solution, k, value_at)
    require(not distinct or len(set(solution["positions"])) == k, "an entry is used twice")
    total = sum(values) % modulus if problem["kind"] == "sum" else reduce(xor, values)
    require(total == target, f"the entries sum to {total:x}, not to {target:x}")
    what = f"sum modulo {modulus}" if problem["kind"] == "sum" else f"{bits}-bit XOR"
    return (
        f"{k} entries of {problem.get('lists') or problem['generator']} whose {what} is {target:x}"
    )


def check_equihash(problem: Table, solution: Table, files: Files) -> str:
    n, k, first = problem["n"], problem["k"], bytes.fromhex(problem["header"])
    header = bytes.fromhex(solution.get("header") or problem["header"])
    nonce = (
        int.from_bytes(header[-32:], "little") - int.from_bytes(first[-32:], "little")
    ) % 2**256
    fits = (len(header), header[:-32]) == (len(first), first[:-32])
    require(fits and nonce < problem.get("nonces", 1), "the header is not one of the problem's")
    person = problem["personalization"].encode().ljust(8, b"\0") + (k << 32 | n).to_bytes(
        8, "little"
    )
    slices, step = 512 // n, n // (k + 1)

    def leaf(_: int, index: int) -> int:
        require(index < 2 << step, f"index {index} is out of range")
        message = header + (index // slices).to_bytes(4, "little")
        data = hashlib.blake2b(message, digest_size=slices * n // 8, person=person).digest()
        return int.from_bytes(data[index % slices * n // 8 :][: n // 8], "big")

    sums, starts = selected(solution, 1 << k, leaf), solution["positions"]
    require(len(set(starts)) == 1 << k, "an index is used twice")
    for height in range(1, k + 1):
        require(all(map(int.__lt__, starts[::2], starts[1::2])), "two subtrees are out of order")
        sums, starts = list(map(xor, sums[::2], sums[1::2])), starts[::2]
        free_bits = n - height * step if height < k else 0
        require(max(sums) >> free_bits == 0, f"a sum at height {height} lacks its zero bits")
    return f"a solution of Equihash ({n},{k}) for the header {header.hex()}"


def check_collision(problem: Table, solution: Table, files: Files) -> str:
    first, second = map(bytes.fromhex, solution["messages"])
    name, bits, prefix = problem["hash"], problem["bits"], bytes.fromhex(problem["prefix_hex"])
    require(first != second, "the two messages are the same")
    require(first.startswith(prefix) and second.startswith(prefix), "a message lacks the prefix")
    digests = [digest(name, message) for message in (first, second)]
    one, other = [int.from_bytes(data, "big") >> 8 * len(data) - bits for data in digests]
    require(one == other, f"the digests start with {one:x} and {other:x}")
    require(int(solution.get("digest", f"{one:x}"), 16) == one, f"the digest is {one:x}")
    return f"two different messages agree on the first {bits} bits of their {name} digests"


def check_logarithm(problem: Table, solution: Table, files: Files) -> str:
    field, a, b = CURVES.get(problem.get("curve", "")) or (
        problem.get("modulus_exponents") or int(problem["p"], 0),
        int(problem["a"], 0),
        int(problem["b"], 0),
    )
    binary = isinstance(field, list)
    m = sum(1 << exponent for exponent in field) if isinstance(field, list) else field
    size = 1 << m.bit_length() - 1 if binary else m

    def mul(x: int, y: int) -> int:
        return times(x, y, m) if binary else x * y % m

    def div(x: int, y: int) -> int:
        return mul(x, power(y, size - 2, m) if binary else pow(y, -1, m))

    def add(one: Point, other: Point) -> Point:
        if one is None or other is None:
            return one or other
        (x1, y1), (x2, y2) = one, other
        if x1 == x2 and y2 == (x1 ^ y1 if binary else -y1 % m):
            return None
        if binary:
            slope = x1 ^ div(y1, x1) if x1 == x2 else div(y1 ^ y2, x1 ^ x2)
            x = mul(slope, slope) ^ slope ^ x1 ^ x2 ^ a
            return x, mul(slope, x1 ^ x) ^ x ^ y1
        slope = div(3 * x1 * x1 + a, 2 * y1) if x1 == x2 else div(y2 - y1, x2 - x1)
        x = (slope * slope - x1 - x2) % m
        return x, (slope * (x1 - x) - y1) % m

    (x, y), target = [(int(problem[name][0], 0), int(problem[name][1], 0)) for name in "PQ"]
    excess = mul(y, x ^ y) ^ mul(mul(x, x), x ^ a) ^ b if binary else (y * y - x**3 - a * x - b) % m
    log, product = int(solution["log"]), None
    require(0 <= x < size and 0 <= y < size and excess == 0, "P is not on the curve")
    require(log >= 0, "the logarithm is negative")
    for bit in f"{log:b}":
        product = add(add(product, product), (x, y) if bit == "1" else None)
    require(product == target, f"{log} * P is not Q")
    curve = problem.get("curve") or f"the curve with a = {a:#x}, b = {b:#x} modulo {m:#x}"
    return f"{log} * P = Q on {curve}, with P = {problem['P']} and Q = {problem['Q']}"


CHECKS = {
    "fsb": check_syndrome,
    "matrix": check_syndrome,
    "xor": check_lists,
    "sum": check_lists,
    "equihash": check_equihash,
    "collision": check_collision,
    "ecdlp": check_logarithm,
}


def read_inputs(document: Table, directory: Path) -> Files:
    """Each input file, from `directory` or from where the solver had it."""
    files = {}
    for entry in document.get("inputs", []):
        name = entry["file"]
        found = [
            path.read_bytes()
            for path in (directory / Path(name).name, directory / name)
            if path.is_file()
        ]
        if not found:
            raise ValueError(f"the input {name} is missing; name its directory with --inputs")
        intact = [data for data in found if hashlib.sha256(data).hexdigest() == entry["sha256"]]
        require(bool(intact), f"{name} does not have the SHA-256 {entry['sha256']}")
        files[name] = intact[0]
    return files


def check(document: Table, directory: Path) -> list[str]:
    """What each solution proves. Raises Invalid at the first that does not hold."""
    if document["version"] != 1:
        raise ValueError("it is from a later release; use that release's checker")
    problem, files = document["problem"], read_inputs(document, directory)
    require(bool(document["solutions"]), "the file holds no solution")
    return [CHECKS[problem["kind"]](problem, solution, files) for solution in document["solutions"]]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="a solutions.json, or its run directory")
    parser.add_argument("--inputs", type=Path, metavar="DIR", help="where the input files are now")
    arguments = parser.parse_args()
    path = arguments.file / "solutions.json" if arguments.file.is_dir() else arguments.file
    try:
        statements = check(json.loads(path.read_bytes()), arguments.inputs or path.parent)
    except Invalid as reason:
        print(f"Not valid: {reason}")
        return 1
    except (OSError, ValueError, LookupError, TypeError, AttributeError, ArithmeticError) as error:
        detail = f"{error} is missing or unknown" if isinstance(error, KeyError) else error
        print(f"Cannot check {path}: {detail}", file=sys.stderr)
        return 2
    for statement in dict.fromkeys(statements):
        print(f"Valid: {statement}")
    print(f"Checked {len(statements)} solution(s).")
    return 0


if __name__ == "__main__":
    sys.exit(main())
