"""The collisions in records/, checked by the program and by the referee's checker."""

import json
from pathlib import Path

import pytest
import tomllib
from test_checker import run_checker

RECORDS = Path(__file__).resolve().parents[2] / "records"


@pytest.mark.parametrize("record", sorted(RECORDS.glob("r*/")), ids=lambda path: path.name)
def test_a_record_is_a_collision_of_its_size(wagner, record):
    stated = json.loads((record / "solutions.json").read_text())["problem"]
    configured = tomllib.loads((record / "attack.toml").read_text())["problem"]
    assert (stated["n"], stated["w"], f"r{stated['r']}") == (3 << 17, 24, record.name)
    assert configured.items() <= stated.items()
    assert wagner.json("verify", record, "--problem", record / "attack.toml")["valid"]
    run_checker(record / "solutions.json")
