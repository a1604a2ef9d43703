"""`wagner verify` on the collision of 2009, as people paste it, and on near misses."""

import json
import re

import pytest
from instances import small


@pytest.fixture
def published(vectors):
    text = (vectors / "fsb48-published-collision.txt").read_text()
    return [int(number) for number in re.findall(r"\d+", re.sub("#.*", "", text))]


def verdict(wagner, numbers, status):
    return wagner.json("verify", wagner.write("claim.txt", str(numbers)), status=status)


def test_the_published_file_is_accepted(wagner, vectors):
    statement = wagner("verify", vectors / "fsb48-published-collision.txt").stdout
    assert "a collision in the compression function of FSB48" in statement


@pytest.mark.parametrize(
    ("start", "separator", "end"),
    [
        ("", " ", ""),
        ("\ufeff{", ",", "}.\r\n"),
        ("Positions of the 2009 collision\n\n(", ";\r\n", ").  # from the paper"),
        ("FSB48 positions: [", ",\u00a0", "]"),
        ("", "\t", "."),
    ],
)
def test_any_punctuation_and_order_is_read(wagner, published, start, separator, end):
    text = start + separator.join(map(str, reversed(published))) + end
    assert verdict(wagner, text, 0)["valid"]


def test_near_misses_are_refused_with_the_reason(wagner, published):
    ordered = sorted(published)
    for numbers, reason in (
        ([ordered[0] + 1, *ordered[1:]], "nonzero sum"),
        ([*ordered[:-1], 3 << 17], "out of range"),
        (ordered[1:], "block 0 .* has 1 position"),
        ([ordered[-1], *ordered[1:]], "block 0"),
        (ordered[::2] * 2, "inputs are equal"),
    ):
        assert re.search(reason, verdict(wagner, numbers, 1)["reason"])


@pytest.mark.parametrize("text", ["", "1, 2\n3, x4", "1.5 2", "-3", "9" * 30])
def test_what_is_no_list_of_positions_is_bad_input(wagner, text):
    assert "claim.txt" in wagner("verify", wagner.write("claim.txt", text), status=2).stderr


def test_a_document_cannot_claim_more_than_its_positions_give(wagner):
    wagner("attack", *small(wagner, "linearized"), "--run-dir", "run")
    document = json.loads((wagner.directory / "run/solutions.json").read_text())
    wagner("verify", "run", "--problem", wagner.root / "config/fsb48.toml", status=1)
    document["solutions"][0]["output"] = "0"
    changed = wagner.write("changed.json", json.dumps(document))
    assert "'output'" in wagner.json("verify", changed, status=1)["reason"]
