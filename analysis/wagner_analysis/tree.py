"""Draws a plan's lists as SVG, with the root on top."""

from html import escape
from typing import Any

from .record import Record
from .units import count, size

BOX_WIDTH, BOX_HEIGHT, GAP = 148, 66, 14
LEVEL_HEIGHT = BOX_HEIGHT + 26
# The lists of a wider level are mostly alike, so one box stands for all of them.
WIDEST_LEVEL = 6

PlannedList = dict[str, Any]


def _levels(lists: list[PlannedList]) -> list[list[PlannedList]]:
    """By height, the leaves first. A plan names a list before those that are joined from it."""
    heights: dict[str, int] = {}
    for entry in lists:
        heights[entry["name"]] = 1 + max((heights[name] for name in _inputs(entry)), default=-1)
    return [
        [entry for entry in lists if heights[entry["name"]] == height]
        for height in range(max(heights.values()) + 1)
    ]


def _inputs(entry: PlannedList) -> list[str]:
    return [entry[side] for side in ("left", "right") if entry.get(side)]


def _box(record: Record, entry: PlannedList, others: int, x: float, y: float) -> str:
    name, totals = entry["name"], record.lists.get(entry["name"])
    is_stored = entry["keep"] != "on-demand" and entry.get("bytes")
    place = entry["place"] if is_stored else "unstored"
    lines = [
        f"predicted {count(entry['entries'])}",
        f"actual {count(totals.entries)}"
        if totals and totals.entries is not None
        else "not counted",
        f"{size(entry['bytes'])} {'in RAM' if place == 'ram' else 'on disk'}"
        if is_stored
        else "never stored",
    ]
    title = f"{name} and {others} more" if others else name
    return (
        f'<g transform="translate({x - BOX_WIDTH / 2} {y})">'
        f'<rect class="{escape(place)}" width="{BOX_WIDTH}" height="{BOX_HEIGHT}" rx="6"/>'
        f'<text class="name" x="{BOX_WIDTH / 2}" y="16">{escape(title)}</text>'
        + "".join(
            f'<text x="{BOX_WIDTH / 2}" y="{31 + 14 * number}">{escape(line)}</text>'
            for number, line in enumerate(lines)
        )
        + "</g>"
    )


def _edge(upper: tuple[float, float], lower: tuple[float, float], side: int) -> str:
    # The sides lie apart, so that a list that is joined with itself shows two edges.
    shift = 16 * side - 8
    return f'<path d="M{upper[0] + shift} {upper[1] + BOX_HEIGHT}L{lower[0] + shift} {lower[1]}"/>'


def tree_svg(record: Record) -> str | None:
    lists = record.prediction.get("lists")
    if not lists:
        return None
    levels = _levels(lists)
    width = WIDEST_LEVEL * (BOX_WIDTH + GAP)
    places: dict[str, tuple[float, float]] = {}
    boxes = []
    for height, level in enumerate(levels):
        shown = level if len(level) <= WIDEST_LEVEL else level[:1]
        y = 1 + (len(levels) - 1 - height) * LEVEL_HEIGHT
        for number, entry in enumerate(level):
            places[entry["name"]] = (width * (number % len(shown) + 0.5) / len(shown), y)
        boxes += [
            _box(record, entry, len(level) - len(shown), *places[entry["name"]]) for entry in shown
        ]

    edges = dict.fromkeys(
        _edge(places[entry["name"]], places[name], side)
        for entry in lists
        for side, name in enumerate(_inputs(entry))
    )
    total_height = (len(levels) - 1) * LEVEL_HEIGHT + BOX_HEIGHT + 2
    return (
        f'<svg class="tree" role="img" aria-label="The tree of lists" '
        f'viewBox="0 0 {width} {total_height}">{"".join(edges)}{"".join(boxes)}</svg>'
    )
