"""wagner dlog and its verifier, against curve arithmetic in Python."""

import json
import math
import random
import time

import pytest

# y^2 = x^3 + x has p + 1 points when p = 3 (mod 4).
A, B = 1, 0


def is_prime(n):
    return n > 1 and all(pow(base, n - 1, n) == 1 for base in (2, 3, 5, 7, 11, 13) if base < n)


def add(first, second, p):
    if first is None or second is None:
        return first or second
    (x1, y1), (x2, y2) = first, second
    if x1 == x2 and (y1 + y2) % p == 0:
        return None
    rise, run = (3 * x1 * x1 + A, 2 * y1) if x1 == x2 else (y2 - y1, x2 - x1)
    slope = rise * pow(run, -1, p)
    x = (slope * slope - x1 - x2) % p
    return x, (slope * (x1 - x) - y1) % p


def times(scalar, point, p):
    product = None
    for bit in f"{scalar:b}":
        product = add(add(product, product, p), point if bit == "1" else None, p)
    return product


def random_problem(primes, field_bits):
    """Returns keys and their logarithm. The order of P is the product of `primes`."""
    draw = random.Random(field_bits)
    order = math.prod(primes)
    p = 1
    while not is_prime(p):
        p = 4 * order * draw.randrange(2**field_bits // (8 * order), 2**field_bits // (4 * order))
        p -= 1
    while True:
        x = draw.randrange(p)
        y = pow(x**3 + x, (p + 1) // 4, p)
        base = times((p + 1) // order, (x, y), p) if (y * y - x**3 - x) % p == 0 else None
        if all(times(order // prime, base, p) for prime in primes):
            break
    log = draw.randrange(1, order)
    return {"p": p, "a": A, "b": B, "order": order, "P": base, "Q": times(log, base, p)}, log


def write_problem(wagner, keys):
    def typed(value):
        return [str(number) for number in value] if isinstance(value, tuple) else str(value)

    lines = [f"{key} = {json.dumps(typed(value))}" for key, value in keys.items()]
    return wagner.write("problem.toml", "\n".join(["[problem]", 'kind = "ecdlp"', *lines]))


def ready(wagner, name):
    return wagner.root / "config" / "ecdlp" / f"{name.lower()}.toml"


@pytest.mark.parametrize(
    ("field_bits", "ranks"), [(48, None), (64, 2), (128, 3), (190, None), (256, None)]
)
def test_solves_a_random_instance(wagner, field_bits, ranks):
    keys, log = random_problem([2**31 - 1], field_bits)
    result = wagner.json("dlog", write_problem(wagner, keys), "--run-dir", "run", ranks=ranks)
    assert result["log"] == str(log)
    assert result["iterations"] > 0
    assert f"{log} * P = Q" in wagner("verify", "run").stdout


def test_splits_a_composite_order_and_answers_again_from_its_points(wagner):
    keys, log = random_problem([2, 2, 3, 3, 3, 65521, 1000003, 1000003, 2**31 - 1], 120)
    config = write_problem(wagner, keys)
    first = wagner.json("dlog", config, "--run-dir", "a", "--threads", 1)
    assert first["log"] == str(log)
    assert len(list((wagner.directory / "a").glob("*.points"))) == 3
    again = wagner.json("dlog", config, "--run-dir", "a")
    assert again["log"] == str(log)
    assert again["points"] <= first["points"]
    merged = wagner.json("dlog", config, "--merge", "a", "--vectors", "portable")
    assert (merged["log"], merged["points"]) == (str(log), 0)


def test_takes_the_number_of_points_for_the_order(wagner):
    keys, log = random_problem([1000003], 40)
    config = write_problem(wagner, {**keys, "order": keys["p"] + 1})
    assert wagner.json("dlog", config)["log"] == str(log)


def test_solves_a_koblitz_curve(wagner):
    keys = {"a": 0, "b": 1, "order": 0x800008CE1F}
    points = {"P": (0x17E1309A86, 0x154C517D377), "Q": (0xEC2E0DA13C, 0xD5798D20D5)}
    config = write_problem(wagner, {**keys, **points, "modulus_exponents": (41, 3, 0)})
    for vectors in ("auto", "portable"):
        done = wagner("dlog", config, "--vectors", vectors, "--run-dir", vectors, ranks=2)
        assert "Frobenius" in done.stderr
        assert "Q = 83249861803 * P" in done.stdout  # as PARI multiplied
        wagner("verify", vectors)


def walk_a_while(wagner, name, *options):
    """Stops a search that would take hours, once it has stored new points."""
    points = wagner.directory / name / "search.points"
    enough = 4096 + (points.stat().st_size if points.exists() else 0)
    run = wagner.start(
        *("dlog", ready(wagner, "ECCp-79"), "--run-dir", name, *options),
        *("--json", "--memory", "128MiB", "--threads", 1, "--time-limit", "60s"),
    )
    while run.poll() is None and not (points.exists() and points.stat().st_size > enough):
        time.sleep(0.01)
    run.terminate()
    output, errors = run.communicate()
    assert run.returncode == 75, errors
    return json.loads(output)


def test_stops_resumes_and_merges(wagner):
    first = walk_a_while(wagner, "a", "--trail-bits", 6)
    assert (first["status"], first["log"]) == ("stopped", None)
    second = walk_a_while(wagner, "a")
    assert second["points"] > first["points"] > 0
    assert (
        walk_a_while(wagner, "c", "--merge", "a/search.points")["merged_points"] == second["points"]
    )
    foreign = wagner("dlog", ready(wagner, "ECCp-89"), "--merge", "a", "--run-dir", "b", status=2)
    assert "another search" in foreign.stderr
    assert not (wagner.directory / "b").exists()
    changed = wagner("dlog", ready(wagner, "ECCp-89"), "--run-dir", "a", status=2)
    assert "another run" in changed.stderr


def test_verifies_every_published_logarithm(wagner, vectors):
    rows = [json.loads(line) for line in (vectors / "curves.jsonl").read_text().splitlines()]
    assert rows
    for row in rows:
        keys = ("p", "m", "modulus_exponents", "a", "b", "order", "P", "Q")
        problem = {"kind": "ecdlp", **{key: row[key] for key in keys if key in row}}
        claim = {"problem": problem, "solutions": [{"log": row["log"] or "1"}]}
        wagner.write("claim.json", json.dumps(claim))
        named = ("--problem", ready(wagner, row["name"]))
        for source in ((), named):
            done = wagner("verify", "claim.json", *source, status=0 if row["log"] else 1)
            assert hex(int(row["Q"][0], 16)) in done.stdout


def test_verifies_a_typed_logarithm(wagner):
    verify = ("verify", "log.txt", "--problem", ready(wagner, "secp112r1"))
    log = 312521636014772477161767351856699
    for text, status in ((f"\ufeff{log}\r\n", 0), (f"{log:#X}", 0), (f"{log + 1}", 1), ("k", 2)):
        wagner.write("log.txt", text)
        wagner(*verify, status=status)


# On y^2 = x^3 + 2 over GF(7), all eight finite points have order 3.
TINY = {"p": 7, "a": 0, "b": 2, "order": 3, "P": (0, 3), "Q": (0, 4)}


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"P": (1, 1)}, "problem.P is not on the curve"),
        ({"Q": (7, 3)}, "problem.Q is not on the curve"),
        ({"Q": (3, 1)}, "problem.Q is not in the group generated by P"),
        ({"order": 5}, "problem.order is wrong"),
        ({"order": 0}, "problem.order is wrong"),
        ({"order": 300}, "problem.order is wrong"),
        ({"b": 0}, "singular"),
        ({"p": 9}, "problem.p is not an odd prime"),
        ({"p": 2**521 - 1}, "the limit is 256"),
        ({"a": "1.5"}, "problem.a must hold whole numbers"),
        ({"P": 3}, "problem.P must be a pair"),
        ({"factors": (2,)}, "does not divide"),
        ({"curve": "secp112r1"}, "beside a named curve"),
        ({"oder": 3}, "did you mean 'order'"),
    ],
)
def test_refuses_by_name(wagner, change, words):
    assert words in wagner("dlog", write_problem(wagner, {**TINY, **change}), status=2).stderr
    assert not (wagner.directory / "runs").exists()


def test_refuses_a_reducible_modulus(wagner):
    override = "problem.modulus_exponents=[73, 24, 0]"
    done = wagner("dlog", ready(wagner, "koblitz-63"), "--set", override, status=2)
    assert "not an irreducible polynomial" in done.stderr


def test_ready_problems_are_sound(wagner):
    wagner.write("log.txt", "1")
    for config in (wagner.root / "config" / "ecdlp").glob("*.toml"):
        assert "not Q" in wagner("verify", "log.txt", "--problem", config, status=1).stdout


def test_names_the_command_for_another_kind(wagner):
    config = wagner.write("other.toml", "[problem]\nkind = 'collision'")
    assert "'wagner collide'" in wagner("dlog", config, status=2).stderr


def test_submit_prices_and_names_this_command(wagner):
    site = wagner.root / "jobs" / "sites" / "example.toml"
    done = wagner("submit", ready(wagner, "ECCp-79"), "--site", site, "--dry-run")
    assert " dlog " in done.stdout
    assert "core-hours" in done.stderr
