"""`wagner store` on files, and on loop devices where this machine allows them."""

import contextlib
import hashlib
import json
import os
import resource
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

MIB = 1 << 20


def system(*command):
    """Runs a tool that sets a test up, and skips the test where it is missing or not allowed."""
    program = shutil.which(command[0], path=os.environ["PATH"] + ":/usr/sbin:/sbin")
    if program is None:
        pytest.skip(f"{command[0]} is not installed")
    done = subprocess.run([program, *map(str, command[1:])], capture_output=True, text=True)
    if done.returncode != 0:
        pytest.skip(f"{command[0]} does not work here: {done.stderr.strip()}")
    return done.stdout.strip()


def digest(path):
    return hashlib.sha256(Path(path).read_bytes()).digest()


@pytest.fixture
def image(tmp_path):
    path = tmp_path / "disk.img"
    path.touch()
    os.truncate(path, 32 * MIB)
    return path


@contextlib.contextmanager
def attached(image, sector_bytes=512):
    device = system("losetup", "--find", "--show", "--sector-size", sector_bytes, image)
    try:
        yield device
    finally:
        system("losetup", "--detach", device)


@contextlib.contextmanager
def mounted(directory, *arguments):
    directory.mkdir()
    system("mount", *arguments, directory)
    try:
        yield directory
    finally:
        system("umount", directory)


def exercise(wagner, path):
    """A benchmark verifies the checksum of all that it reads back, and frees the store."""
    options = ("--size", "8MiB", "--block", "4KiB", "--open-files", 16)
    assert wagner.json("store", "bench", path, *options)["bytes"] == 8 * MIB
    checked = wagner.json("store", "check", path)
    assert (checked["state"], checked["intact"]) == ("free", True)


def test_a_file_is_formatted_listed_used_and_checked(wagner):
    assert "free" in wagner("store", "format", "a.store", "--size", "16MiB").stdout
    listed = wagner.json("store", "list", "a.store")
    assert listed["size_bytes"] == (wagner.directory / "a.store").stat().st_size == 16 * MIB
    assert 13 * MIB < listed["capacity_bytes"] < 16 * MIB
    exercise(wagner, "a.store")
    assert "holds only" in wagner("store", "bench", "a.store", "--size", "1GiB", status=2).stderr


@pytest.mark.parametrize("sector_bytes", [512, 4096])
def test_a_loop_device_is_used_only_after_format(wagner, image, sector_bytes):
    blank = digest(image)
    with attached(image, sector_bytes) as device:
        assert "is not a store" in wagner("store", "bench", device, status=2).stderr
        assert "has only" in wagner("store", "format", device, "--size", "1GiB", status=2).stderr
        assert digest(device) == blank
        assert wagner.json("store", "format", device)["size_bytes"] == 32 * MIB
        exercise(wagner, device)
        assert "direct I/O" not in wagner("store", "bench", device).stderr


@pytest.mark.parametrize("as_device", [False, True])
def test_format_leaves_ext4_untouched_until_forced(wagner, image, as_device):
    system("mkfs.ext4", "-q", image)
    before = digest(image)
    with attached(image) if as_device else contextlib.nullcontext(image) as path:
        for command in ("format", "list", "check", "bench"):
            assert "ext4" in wagner("store", command, path, status=2).stderr
        assert digest(path) == before
        wagner("store", "format", path, "--force")
        exercise(wagner, path)


def test_format_refuses_what_is_mounted_even_with_force(wagner, image):
    system("mkfs.ext4", "-q", image)
    with attached(image) as device, mounted(wagner.directory / "mnt", "-o", "ro", device):
        before = digest(image)
        assert "mounted" in wagner("store", "format", device, "--force", status=2).stderr
        assert device in wagner("store", "format", image, "--force", status=2).stderr
        assert digest(image) == before


def test_a_store_that_became_a_file_system_is_no_store(wagner, image):
    wagner("store", "format", image)
    system("mkfs.ext4", "-q", image)
    before = digest(image)
    assert "ext4" in wagner("store", "bench", image, status=2).stderr
    assert digest(image) == before


def test_format_spares_a_document_and_explains_other_mistakes(wagner):
    text = "years of work\n" * 500_000
    thesis = wagner.write("thesis.tex", text)
    for arguments, complaint in [
        (["thesis.tex"], "--force"),
        (["thesis.tex", "--size", "8MiB"], "nothing was changed"),
        (["thesis.tex", "--force", "--size", "1KiB"], "from 4 MiB"),
        (["new.store"], "--size"),
        (["new.store", "--size", "1MiB"], "from 4 MiB"),
        (["new.store", "--size", "lots"], "lots"),
        (["missing/new.store", "--size", "8MiB"], "No such file"),
        (["."], "a directory"),
    ]:
        assert complaint in wagner("store", "format", *arguments, status=2).stderr
    assert list(wagner.directory.iterdir()) == [thesis]
    assert thesis.read_text() == text


def test_check_reports_damage_and_changes_nothing(wagner, image):
    wagner("store", "format", image)
    with image.open("r+b") as file:
        file.seek(100)
        file.write(b"\x01")
    before = digest(image)
    checked = wagner.json("store", "check", image, status=1)
    assert not checked["intact"]
    assert "first superblock" in checked["damage"][0]
    assert digest(image) == before


def test_a_full_disk_is_a_fault_that_leaves_no_file(wagner):
    with mounted(wagner.directory / "small", "-t", "tmpfs", "-o", "size=12m", "tmpfs") as small:
        for command in ("format", "bench"):
            done = wagner("store", command, small / "a.store", "--size", "16MiB", status=3)
            assert "No space left" in done.stderr
            assert "a.store" in done.stderr
            assert not list(small.iterdir())


@pytest.mark.parametrize("switch", ["WAGNER_USUAL_IO", "WAGNER_NO_IO_URING", "WAGNER_NO_DIRECT_IO"])
def test_a_disk_that_fills_under_the_store_is_a_fault(wagner, switch):
    with mounted(wagner.directory / "small", "-t", "tmpfs", "-o", "size=20m", "tmpfs") as small:
        store = small / "a.store"
        wagner("store", "format", store, "--size", "16MiB")
        os.truncate(store, 8192)  # gives the reservation back, as a compressing file system does
        os.truncate(store, 16 * MIB)
        (small / "other").write_bytes(bytes(16 * MIB))
        done = wagner("store", "bench", store, status=3, env={switch: "1"})
        assert f"cannot write {store}: No space left" in done.stderr
        (small / "other").unlink()
        exercise(wagner, store)


def test_a_file_size_limit_is_named(wagner):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (MIB, MIB))

    done = wagner("store", "format", "a.store", "--size", "8MiB", status=3, preexec_fn=limit)
    assert "ulimit -f" in done.stderr
    wagner("store", "format", "a.store", "--size", "8MiB")
    assert "ulimit -f" in wagner("store", "bench", "a.store", status=3, preexec_fn=limit).stderr


@pytest.mark.parametrize("locked_kib", [64, 0])
def test_a_plain_user_needs_no_locked_memory(wagner, locked_kib):
    def limit():
        resource.setrlimit(resource.RLIMIT_MEMLOCK, (locked_kib << 10, locked_kib << 10))

    nobody = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as directory:  # pytest's own is closed to other users
        os.chmod(directory, 0o777)
        program = shutil.copy(wagner.program, directory)
        output = subprocess.check_output(
            [program, "store", "bench", directory, "--size", "16MiB", "--json"],
            preexec_fn=limit,
            timeout=60,
            **nobody,
        )
        assert json.loads(output)["bytes"] == 16 * MIB
        assert os.listdir(directory) == ["wagner"]
