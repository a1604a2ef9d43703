"""Runs the built program as a user does."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("WAGNER", ROOT / "build" / "bin" / "wagner"))


class Wagner:
    """Calls the program in a test's own directory."""

    root = ROOT
    program = PROGRAM

    def __init__(self, directory):
        self.directory = directory

    def command(self, *arguments, ranks=None):
        launcher = [os.environ.get("MPIEXEC", "mpiexec"), "-n", str(ranks)] if ranks else []
        return [*launcher, str(PROGRAM), *map(str, arguments)]

    def __call__(self, *arguments, ranks=None, status=0, env=None, timeout=120, **options):
        """Runs to the end. Checks the exit status unless `status` is None."""
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        done = subprocess.run(
            self.command(*arguments, ranks=ranks),
            cwd=self.directory,
            env={**os.environ, **(env or {})},
            capture_output=True,
            text=True,
            timeout=timeout,
            **options,
        )
        assert status is None or done.returncode == status, done.stdout + done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    def start(self, *arguments, ranks=None):
        """Starts a run in a process group of its own."""
        return subprocess.Popen(
            self.command(*arguments, ranks=ranks),
            cwd=self.directory,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )

    def write(self, name, content):
        path = self.directory / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path


@pytest.fixture
def wagner(tmp_path):
    return Wagner(tmp_path)


@pytest.fixture
def vectors():
    folder = ROOT.parent / "shared" / "vectors"
    if not folder.is_dir():
        pytest.skip("the published vectors are not beside the checkout")
    return folder
