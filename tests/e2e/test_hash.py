"""wagner hash, beside the published digests and sha256sum's habits."""

import json
import os
import re
import subprocess

import pytest

ABC = "d81141f83413"


def test_reads_standard_input(wagner):
    assert wagner("hash", "--variant", 48, input="abc").stdout == f"{ABC}  -\n"
    assert wagner("hash", "--variant", "FSB-48", "-", input="abc").stdout == f"{ABC}  -\n"


def test_gives_the_published_digests(wagner, vectors):
    rows = json.loads((vectors / "fsb.json").read_text())["digests"]
    for number, row in enumerate(rows):
        wagner.write(str(number), bytes.fromhex(row["message_hex"]))
    lines = "".join(f"{row['digest_hex']}  {number}\n" for number, row in enumerate(rows))
    assert wagner("hash", "--check", input=lines).stdout.count(": OK") == len(rows) > 0


def test_a_pipe_and_a_file_give_one_digest(wagner):
    text = "0123456" * 50_000
    wagner.write("long", text)
    from_file = wagner.json("hash", "--variant", 512, "long")["files"][0]["digest"]
    assert wagner("hash", "--variant", 512, input=text).stdout == f"{from_file}  -\n"


def test_writes_and_reads_odd_names_as_sha256sum_does(wagner):
    names = ["two words", " lead", "*star", "back\\slash", "line\nfeed", "nä\u00a0me"]
    for name in names:
        wagner.write(name, "abc")
    listed = wagner("hash", "--variant", 48, *names).stdout
    peer = subprocess.check_output(["sha256sum", *names], cwd=wagner.directory, text=True)
    assert listed == re.sub("[0-9a-f]{64}", ABC, peer)
    assert wagner("hash", "-c", input=listed).stdout.count(": OK") == len(names)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_checks_a_list_that_an_editor_saved(wagner, encoding):
    wagner.write("a", "abc")
    wagner.write("sums", f"# mine\r\n\r\n{ABC.upper()} *a\r\n".encode(encoding))
    assert wagner("hash", "--check", "--strict", "sums").stdout == "a: OK\n"


def test_check_reports_each_kind_of_failure(wagner):
    wagner.write("good", "abc")
    wagner.write("bad", "abd")
    wagner.write("sums", f"{ABC}  good\n{ABC}  bad\nnonsense\n{ABC}  gone\n")
    done = wagner("hash", "--check", "sums", status=1)
    assert done.stdout == "good: OK\nbad: FAILED\ngone: FAILED open or read\n"
    assert "sums:3" in done.stderr and "2 of 3" in done.stderr
    assert wagner("hash", "-c", "--quiet", "--ignore-missing", "sums", status=1).stdout == (
        "bad: FAILED\n"
    )
    silent = wagner("hash", "-c", "--status", "sums", status=1)
    assert silent.stdout + silent.stderr == ""
    wagner.write("bad", "abc")
    wagner("hash", "-c", "--ignore-missing", "sums")
    wagner("hash", "-c", "--ignore-missing", "--strict", "sums", status=1)
    wagner("hash", "-c", "--ignore-missing", input=f"{ABC}  gone\n", status=1)
    assert "no line" in wagner("hash", "-c", "--variant", 256, "sums", status=2).stderr


def test_an_unreadable_file_does_not_stop_the_others(wagner):
    wagner.write("a", "abc")
    os.mkdir(wagner.directory / "folder")
    done = wagner("hash", "--variant", 48, "gone", "folder", "a", status=2)
    assert done.stdout == f"{ABC}  a\n"
    assert "gone" in done.stderr and "folder" in done.stderr


@pytest.mark.parametrize("arguments", [[], ["--variant", 128], ["--variant", "big"]])
def test_names_the_variants(wagner, arguments):
    assert "48, 160, 224, 256, 384, 512" in wagner("hash", *arguments, status=2).stderr
