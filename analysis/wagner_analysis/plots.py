"""Plots of what `wagner plan --sweep --csv` and `wagner calibrate` print."""

import csv
import math
import re

from matplotlib.figure import Figure

from .style import PALETTE, label_ticks, legend_above, new_figure, plain, tidy
from .toml import parse_toml
from .units import duration, size


def sweep_figure(text: str) -> Figure:
    """Time and space for each value of the swept key. Raises ValueError for other text."""
    lines = [line for line in text.splitlines() if line.strip()]
    reader = csv.DictReader(lines, restval="", skipinitialspace=True)
    rows, key = list(reader), (reader.fieldnames or [""])[0]
    if not rows:
        raise ValueError("it has no rows")

    def column(name: str) -> list[float]:
        if name not in rows[0]:
            raise ValueError(f"it has no column {name}")
        # An empty cell means that no plan fits, and zero has no place on a logarithmic axis.
        return [float(row[name].strip() or 0) or math.nan for row in rows]

    seconds = column("expected_seconds")
    if all(map(math.isnan, seconds)):
        raise ValueError("no plan fits any of its values")
    figure = new_figure(5.4, 8)
    time_axes, space_axes = (tidy(axes) for axes in figure.subplots(2, sharex=True))
    time_axes.plot(seconds, color="#bbbbbb")
    methods = [row.get("method", "") for row in rows]
    for number, method in enumerate(dict.fromkeys(filter(None, methods))):
        own = [
            value if name == method else math.nan
            for value, name in zip(seconds, methods, strict=True)
        ]
        time_axes.plot(own, "o", color=PALETTE[number % len(PALETTE)], label=plain(method))
    for name, marker in (("memory_bytes", "o-"), ("storage_bytes", "s--")):
        space_axes.plot(column(name), marker, label=name.removesuffix("_bytes"))
    labels = [
        plain(row[key]) + ("\n(no plan)" if math.isnan(value) else "")
        for row, value in zip(rows, seconds, strict=True)
    ]
    step = -(-len(rows) // 12)
    space_axes.set_xticks(range(0, len(rows), step), labels[::step])
    space_axes.set(xlabel=plain(key), ylabel="predicted space", xlim=(-0.5, len(rows) - 0.5))
    time_axes.set_ylabel("predicted time")
    for axes, label in ((time_axes, duration), (space_axes, size)):
        axes.set_yscale("log", base=2)
        axes.grid(color="#e4e4e4")
        label_ticks(axes, "y", label)
        legend_above(axes)
    return figure


def calibration_figure(text: str) -> Figure:
    """Speed against the size of a packet. Raises ValueError for other text."""
    measured = parse_toml(text).get("measured", {})
    if "packet_bytes" not in measured:
        raise ValueError("it has no [measured] table")
    figure = new_figure(3.8, 8)
    axes = tidy(figure.subplots())
    names = {"disk_write": "disk write", "disk_read": "disk read", "mpi": "MPI"}
    for colour, (name, label) in zip(PALETTE, names.items(), strict=False):
        if speeds := measured.get(f"{name}_bytes_per_second"):
            axes.plot(measured["packet_bytes"], speeds, "o-", color=colour, label=label)
    axes.set_xscale("log", base=2)
    axes.set_yscale("log", base=2)
    axes.set(xlabel="packet size", ylabel="measured speed")
    axes.grid(color="#e4e4e4")
    label_ticks(axes, "x", size)
    label_ticks(axes, "y", lambda speed: size(speed) + "/s")
    legend_above(axes)
    return figure


def figure_of(content: bytes) -> Figure:
    """Whichever of the two the content is."""
    text = content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    is_site_file = re.search(r"^\s*\[", text, re.MULTILINE)
    return calibration_figure(text) if is_site_file else sweep_figure(text)
