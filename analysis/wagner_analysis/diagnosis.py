"""Where a run's time went, and what to change."""

from dataclasses import dataclass

from .record import Record
from .units import duration, percent, size


@dataclass(frozen=True)
class TimeSplit:
    """Seconds of a mean rank."""

    compute: float
    disk: float
    network: float
    between_steps: float

    @classmethod
    def of(cls, record: Record) -> "TimeSplit":
        lists = record.lists.values()
        return cls(
            compute=sum(totals.compute_seconds for totals in lists),
            disk=sum(totals.disk_wait_seconds for totals in lists),
            network=sum(totals.network_wait_seconds for totals in lists),
            between_steps=max(0.0, record.seconds - sum(totals.seconds for totals in lists)),
        )

    @property
    def total(self) -> float:
        return self.compute + self.disk + self.network + self.between_steps


@dataclass(frozen=True)
class Diagnosis:
    bottleneck: str  # none, overhead, disk, imbalance, network or processor
    sentence: str


def _disk(record: Record, share: str) -> Diagnosis:
    worst = max(record.lists.values(), key=lambda totals: totals.disk_wait_seconds)
    speed = worst.disk_bytes / worst.seconds / record.machines
    return Diagnosis(
        "disk",
        f"The disk is the bottleneck: ranks waited for it {share} of the time, most of all in "
        f"{worst.name}, at {size(speed)}/s on each machine. Raise --memory so that more lists "
        "stay in RAM, or give --store a faster, local disk.",
    )


def _network(record: Record, split: TimeSplit, share: str) -> Diagnosis:
    # A rank that waits for a slower one cannot tell that from waiting for the wire.
    lag = sum(totals.busiest_rank_compute_seconds for totals in record.lists.values())
    lag -= split.compute
    if lag > split.network / 2:
        return Diagnosis(
            "imbalance",
            f"Uneven ranks are the bottleneck: ranks waited for each other {share} of the time, "
            f"and the busiest computed {duration(lag)} longer than the mean. Give every rank the "
            "same number of free cores, on machines of one kind.",
        )
    worst = max(record.lists.values(), key=lambda totals: totals.network_wait_seconds)
    return Diagnosis(
        "network",
        f"The network is the bottleneck: ranks waited for it {share} of the time, most of all in "
        f"{worst.name}. Use fewer ranks with more threads each, or run independent seeds with "
        "submit --array, which need no network.",
    )


def _processor(record: Record, share: str) -> Diagnosis:
    worst = max(record.lists.values(), key=lambda totals: totals.compute_seconds)
    advice = "Add cores or machines"
    if (record.prediction.get("expected_runs") or 1) > 2:
        advice += ", or raise --memory: larger lists need fewer rounds"
    return Diagnosis(
        "processor",
        f"The processor is the bottleneck: ranks computed {share} of the time, most of all in "
        f"{worst.name} ({duration(worst.compute_seconds)}). {advice}.",
    )


def diagnose(record: Record) -> Diagnosis:
    if not any(totals.seconds > 0 for totals in record.lists.values()):
        return Diagnosis("none", "No step has ended, so there is no bottleneck to name.")
    split = TimeSplit.of(record)

    def share(seconds: float) -> str:
        return percent(seconds / split.total)

    # Waiting is pure loss, so it is named even where computing took longer.
    if split.between_steps > split.total / 2:
        advice = (
            "The run is too short for anything else to matter."
            if split.total < 10
            else "Start it less often, and keep the run directory on a faster file system."
        )
        return Diagnosis(
            "overhead",
            f"Work between steps is the bottleneck: starting, verifying, checkpoints and steps "
            f"that were cut short took {share(split.between_steps)} of the time. {advice}",
        )
    if max(split.disk, split.network) < split.total / 4:
        return _processor(record, share(split.compute))
    if split.disk >= split.network:
        return _disk(record, share(split.disk))
    return _network(record, split, share(split.network))
