"""The figures of a report. Each is None where the record holds nothing to draw."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from .diagnosis import TimeSplit
from .record import ListTotals, Record, Rows, compute_seconds
from .style import (
    COMPUTE,
    DISK,
    GREY,
    NETWORK,
    PALETTE,
    label_ticks,
    legend_above,
    new_figure,
    plain,
    tidy,
)
from .units import percent, time_unit

MOST_RANKS = 16
MOST_LISTS = 16
ACTIVITIES = [("computing", COMPUTE), ("waiting for disk", DISK), ("waiting for network", NETWORK)]
Floats = NDArray[np.float64]


def longest_lists(record: Record, most: int = MOST_LISTS) -> list[ListTotals]:
    """Those that took longest, in the order of the run."""
    timed = [totals for totals in record.lists.values() if totals.seconds > 0]
    names = {totals.name for totals in sorted(timed, key=lambda totals: -totals.seconds)[:most]}
    return [totals for totals in timed if totals.name in names]


def _share_of_time(rows: Rows, seconds: Floats, edges: Floats) -> Floats:
    """Spreads each row's `seconds` evenly over its span, and gives each bin's share."""
    begin, end = rows["start_seconds"][:, None], rows["end_seconds"][:, None]
    done = np.clip((edges - begin) / np.maximum(end - begin, 1e-9), 0, 1)
    return np.asarray(np.diff(seconds @ done) / np.diff(edges))


def _stack(axes: Axes, edges: Floats, layers: Sequence[tuple[str, str, Floats]]) -> None:
    floor = np.zeros(len(edges) - 1)
    for label, colour, share in layers:
        axes.stairs(
            floor + share, edges, baseline=floor, fill=True, color=colour, label=label, lw=0
        )
        floor = floor + share
    axes.set(xlim=(0, edges[-1]), ylim=(0, 1), yticks=[])
    axes.spines["left"].set_visible(False)


def timeline(record: Record) -> Figure | None:
    if not record.lists:
        return None
    count = int(record.steps["rank"].max()) + 1
    ranks = np.unique(np.linspace(0, count - 1, min(count, MOST_RANKS)).round().astype(int))
    unit, unit_name = time_unit(record.seconds)
    edges = np.linspace(0, record.seconds, 481)
    figure = new_figure(1.5 + min(0.45 * len(ranks), 4.5))
    lanes = [tidy(axes) for axes in figure.subplots(1 + len(ranks), sharex=True)]

    layers = []
    for number, totals in enumerate(longest_lists(record, 5)):
        rows = record.steps_of(totals.name)
        rows = rows[rows["rank"] == 0]
        colour = ["#332288", "#88ccee", "#999933", "#cc6677", "#aaaaaa"][number]
        layers.append((plain(totals.name), colour, _share_of_time(rows, rows["seconds"], edges)))
    _stack(lanes[0], edges / unit, layers)
    for lane, rank in zip(lanes[1:], ranks, strict=True):
        rows = record.steps[record.steps["rank"] == rank]
        times = (compute_seconds(rows), rows["disk_wait_seconds"], rows["network_wait_seconds"])
        shares = [_share_of_time(rows, seconds, edges) for seconds in times]
        _stack(
            lane,
            edges / unit,
            [(*kind, share) for kind, share in zip(ACTIVITIES, shares, strict=True)],
        )
    for lane, label in zip(lanes, ["list", *(f"rank {rank}" for rank in ranks)], strict=True):
        lane.set_ylabel(label, rotation=0, ha="right", va="center", fontsize=9)
        for start in record.starts[1:]:
            lane.axvline(start["start_seconds"] / unit, color="black", ls="--", lw=1)
    if layers:
        legend_above(lanes[0])
    legend_above(lanes[1])
    lanes[-1].set_xlabel(f"time worked ({unit_name})")
    return figure


def _rows_of_bars(labels: Sequence[str], bar_height: float = 0.32) -> tuple[Figure, Axes]:
    figure = new_figure(1.0 + bar_height * len(labels))
    axes = tidy(figure.subplots())
    axes.set_yticks(range(len(labels)), [plain(label) for label in labels])
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.grid(axis="x", color="#e4e4e4")
    return figure, axes


def throughput(record: Record) -> Figure | None:
    site, lists = record.prediction.get("site"), longest_lists(record)
    if not site or not lists:
        return None
    # A recovery repeats a step on fewer entries, so the list's first prediction counts.
    predicted = {step["list"]: step for step in reversed(record.prediction.get("steps", []))}

    def processor_share(totals: ListTotals) -> float:
        step = predicted.get(totals.name, {})
        seconds = (step.get("seconds") or 0) if step.get("limit") == "cpu" else 0
        return seconds * totals.builds / totals.seconds

    seconds = np.array([totals.seconds * record.machines for totals in lists])
    series = [
        ("processor", COMPUTE, np.array([processor_share(totals) for totals in lists])),
        (
            "disk",
            DISK,
            [totals.disk_bytes for totals in lists] / seconds / site["disk_bytes_per_second"],
        ),
        (
            "network",
            NETWORK,
            [totals.network_bytes for totals in lists] / seconds / site["network_bytes_per_second"],
        ),
    ]
    series = [entry for entry in series if entry[2].any()]
    if not series:
        return None
    figure, axes = _rows_of_bars([totals.name for totals in lists], 0.12 + 0.16 * len(series))
    height = 0.8 / len(series)
    for number, (label, colour, shares) in enumerate(series):
        places = np.arange(len(lists)) - 0.4 + (number + 0.5) * height
        bars = axes.barh(places, shares, height, color=colour, label=label)
        axes.bar_label(
            bars, [percent(share) if share else "" for share in shares], padding=3, fontsize=8
        )
    axes.axvline(1, color="black", ls="--", lw=1)
    axes.margins(x=0.08)
    axes.set_xlabel("speed, as a share of the site's limit")
    label_ticks(axes, "x", percent)
    legend_above(axes)
    return figure


def balance(record: Record) -> Figure | None:
    ranges = {
        totals.name: totals.part_range for totals in longest_lists(record) if totals.part_range
    }
    if not ranges:
        return None
    figure, axes = _rows_of_bars(list(ranges))
    low, high = np.array(list(ranges.values())).T
    axes.barh(
        range(len(ranges)),
        high - low,
        0.5,
        left=low,
        color=PALETTE[4],
        label="smallest to largest part",
    )
    for place, name in enumerate(ranges):
        rows = record.steps_of(name)
        rows = rows[rows["start"] == rows["start"].max()]
        entries = np.bincount(rows["rank"].astype(int), rows["entries_out"].astype(float))
        shares = np.unique(np.round(entries / max(entries.mean(), 1e-9), 4))
        axes.plot(
            shares, np.full(len(shares), place), "k|", label=None if place else "entries of a rank"
        )
    axes.use_sticky_edges = False
    axes.set_xlabel("size, as a share of the mean")
    label_ticks(axes, "x", lambda share: f"{100 * share:.4g}%")
    legend_above(axes)
    return figure


def success(records: Sequence[Record], labels: Sequence[str]) -> Figure | None:
    if not any(len(record.rounds) for record in records):
        return None
    figure = new_figure(2.8)
    axes = tidy(figure.subplots())
    longest = max(record.seconds for record in records)
    unit, unit_name = time_unit(longest)
    for number, (record, label) in enumerate(zip(records, labels, strict=True)):
        rounds, colour = record.rounds, PALETTE[number % len(PALETTE)]
        times = rounds["seconds"] / unit
        axes.step(
            np.r_[0, times],
            np.r_[0, rounds["chance"]],
            where="post",
            color=colour,
            label=plain(label),
        )
        found = np.diff(rounds["solutions"].astype(float), prepend=0) > 0
        if found.any():
            name = "solution found" if len(records) == 1 else None
            axes.plot(
                times[found],
                rounds["chance"][found],
                "*",
                ms=12,
                color=colour,
                label=name,
                clip_on=False,
            )

    model = [
        records[0].prediction.get(key) for key in ("setup_seconds", "round_seconds", "round_chance")
    ]
    if len(records) == 1 and None not in model:
        setup, round_seconds, chance = np.array(model, dtype=float)
        seconds = np.linspace(0, 1.2 * longest, 400)
        rounds_done = np.floor(np.maximum(seconds - setup, 0) / max(round_seconds, 1e-9))
        axes.plot(
            seconds / unit, 1 - (1 - chance) ** rounds_done, "--", color=GREY, label="predicted"
        )
    axes.set(xlabel=f"time worked ({unit_name})", ylabel="chance so far")
    axes.set_xlim(left=0)
    axes.set_ylim(bottom=0)
    label_ticks(axes, "y", lambda share: f"{100 * share:.3g}%")
    if len(records) <= 10:
        legend_above(axes)
    return figure


def time_split(records: Sequence[Record], labels: Sequence[str]) -> Figure:
    figure, axes = _rows_of_bars(labels)
    unit, unit_name = time_unit(max(record.seconds for record in records))
    splits = [TimeSplit.of(record) for record in records]
    times = np.array([[s.compute, s.disk, s.network, s.between_steps] for s in splits]) / unit
    for number, (label, colour) in enumerate([*ACTIVITIES, ("between steps", "#cccccc")]):
        left = times[:, :number].sum(axis=1)
        axes.barh(range(len(records)), times[:, number], 0.6, left=left, color=colour, label=label)
    axes.set_xlabel(f"time worked ({unit_name})")
    legend_above(axes)
    return figure
