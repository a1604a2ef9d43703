"""run.h5, as docs/record.md describes it."""

import io
import json
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import h5py  # type: ignore[import-untyped]
import numpy as np
from numpy.typing import NDArray

from .toml import parse_toml

Rows = NDArray[np.void]


class RecordError(ValueError):
    """The message names the file and the remedy."""


@dataclass(frozen=True)
class ListTotals:
    """All steps that built one list, on all ranks."""

    name: str
    builds: int
    # Of a typical build. None for the root, and if each build may be the rest of a stopped one.
    entries: float | None
    # Means over the ranks.
    seconds: float
    disk_wait_seconds: float
    network_wait_seconds: float
    busiest_rank_compute_seconds: float
    disk_bytes: float
    network_bytes: float
    # As a share of the mean part; None without parts.
    part_range: tuple[float, float] | None

    @property
    def compute_seconds(self) -> float:
        return max(0.0, self.seconds - self.disk_wait_seconds - self.network_wait_seconds)


@dataclass(frozen=True, eq=False)
class Record:
    """One run. `steps` and `rounds` are structured arrays with the file's columns."""

    directory: Path
    command: str
    seed: int
    state: str
    seconds: float
    config: dict[str, Any]
    prediction: dict[str, Any]  # empty if the run made none
    starts: list[dict[str, Any]]
    solutions: list[dict[str, Any]]
    list_names: list[str]
    steps: Rows
    rounds: Rows

    @property
    def ranks(self) -> int:
        """Of the latest start."""
        return len(self.starts[-1]["ranks"])

    @property
    def threads(self) -> int:
        return int(self.starts[-1]["threads"])

    @property
    def machines(self) -> int:
        return len({rank["host"] for rank in self.starts[-1]["ranks"]})

    @property
    def rounds_done(self) -> int:
        return int(self.rounds["round"][-1]) + 1 if len(self.rounds) else 0

    def steps_of(self, name: str) -> Rows:
        return self.steps.compress(self.steps["list"] == self.list_names.index(name))

    @cached_property
    def lists(self) -> dict[str, ListTotals]:
        """In the order in which they were first built."""
        ranks = np.array([len(start["ranks"]) for start in self.starts])
        _, first_rows = np.unique(self.steps["start"], return_index=True)
        resumed_at = self.steps["start_seconds"][first_rows][self.steps["start"][first_rows] > 0]
        return {
            name: _totals(name, self.steps_of(name), ranks, resumed_at) for name in self.list_names
        }


def compute_seconds(rows: Rows) -> NDArray[np.float64]:
    waits = rows["disk_wait_seconds"] + rows["network_wait_seconds"]
    return np.asarray(np.maximum(rows["seconds"] - waits, 0), dtype=np.float64)


def _totals(
    name: str, rows: Rows, ranks_by_start: NDArray[np.int64], resumed_at: NDArray[np.float64]
) -> ListTotals:
    # The rows of one step lie together, rank 0's first.
    firsts = np.flatnonzero(rows["rank"] == 0)
    repeats = rows["repeats"][firsts]
    entries = np.add.reduceat(rows["entries_out"], firsts)
    is_whole = ~np.isin(rows["start_seconds"][firsts], resumed_at) & (name != "root")
    ranks = ranks_by_start[rows["start"]]
    parts = np.add.reduceat(rows["parts"], firsts)
    mean_part = np.repeat(entries / np.maximum(parts, 1), ranks[firsts])
    known = (rows["parts"] > 0) & (mean_part > 0) & np.repeat(is_whole, ranks[firsts])
    part_range = None
    if known.any():
        part_range = (
            float((rows["smallest_part"][known] / mean_part[known]).min()),
            float((rows["largest_part"][known] / mean_part[known]).max()),
        )
    return ListTotals(
        name=name,
        builds=int(repeats.sum()),
        entries=float(np.median((entries / repeats)[is_whole])) if is_whole.any() else None,
        seconds=float((rows["seconds"] / ranks).sum()),
        disk_wait_seconds=float((rows["disk_wait_seconds"] / ranks).sum()),
        network_wait_seconds=float((rows["network_wait_seconds"] / ranks).sum()),
        busiest_rank_compute_seconds=float(
            np.maximum.reduceat(compute_seconds(rows), firsts).sum()
        ),
        disk_bytes=float(rows["bytes_read"].sum() + rows["bytes_written"].sum()),
        network_bytes=float(rows["bytes_sent"].sum()),
        part_range=part_range,
    )


def _parse(file: Any, path: Path) -> Record:
    if file.attrs["format"] != "wagner-record":
        raise KeyError("format")
    if file.attrs["version"] > 1:
        raise RecordError(f"{path} is from a later release; upgrade wagner-analysis")
    return Record(
        directory=path.parent,
        command=str(file.attrs["command"]),
        seed=int(file.attrs["seed"]),
        state=str(file.attrs["state"]),
        seconds=float(file.attrs["seconds"]),
        config=parse_toml(file["config"].asstr()[()]),
        prediction=json.loads(file["prediction"][()]) or {},
        starts=json.loads(file["starts"][()]),
        solutions=(json.loads(file["solutions"][()]) or {}).get("solutions", []),
        list_names=list(file["list_names"].asstr()[:]),
        steps=file["steps"][:],
        rounds=file["rounds"][:],
    )


def read_record(run: str | os.PathLike[str]) -> Record:
    """Reads a run directory's record, or the record at a path. The run may be under way."""
    path = Path(run) / "run.h5" if Path(run).is_dir() else Path(run)
    try:
        # One read gives one snapshot, and takes no lock.
        content = path.read_bytes()
    except OSError as error:
        raise RecordError(
            f"cannot read {path}: {error.strerror}; name the directory of a run that has begun"
        ) from error
    try:
        with h5py.File(io.BytesIO(content), "r") as file:
            return _parse(file, path)
    except RecordError:
        raise
    except (OSError, KeyError, ValueError, RuntimeError, OverflowError) as error:
        raise RecordError(
            f"{path} is damaged, or is not wagner's record; a resumed run begins a new one"
        ) from error
