"""One HTML page that needs no other file, no script and no network."""

import json
import time
from collections.abc import Iterable, Sequence
from html import escape
from importlib import resources

from matplotlib.figure import Figure

from . import figures
from .diagnosis import diagnose
from .record import Record
from .style import data_url
from .tree import tree_svg
from .units import count, duration, percent, size

MOST_DETAILED_RUNS = 8
MOST_TABLE_ROWS = 64
MOST_SOLUTIONS = 5


def _table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(tag: str, cells: Sequence[object]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(line("td", row) for row in rows)
    return f'<div class="wide"><table>{line("th", heads)}{body}</table></div>'


def _section(title: str, note: str, content: Figure | str | None) -> str:
    if content is None:
        return ""
    if isinstance(content, Figure):
        content = f'<img alt="{escape(title)}" src="{data_url(content)}">'
    return f'<section><h2>{escape(title)}</h2><p class="note">{escape(note)}</p>{content}</section>'


def _folded(title: str, value: object) -> str:
    text = json.dumps(value, indent=1, ensure_ascii=False)
    return f"<details><summary>{escape(title)}</summary><pre>{escape(text)}</pre></details>"


def _facts(record: Record) -> dict[str, str]:
    problem, prediction = record.config.get("problem", {}), record.prediction
    named = [problem[key] for key in ("kind", "variant", "hash", "curve", "goal") if key in problem]
    return {
        "problem": " ".join(map(str, named)),
        "method": prediction.get("method")
        or record.config.get("plan", {}).get("method", record.command),
        # A kill leaves no time to say so.
        "state": "running, or killed" if record.state == "running" else record.state,
        "time": duration(record.seconds),
        "predicted mean": duration(prediction.get("expected_seconds")),
        "rounds": f"{record.rounds_done:,}",
        "ranks": str(record.ranks),
        "threads": str(record.threads),
        "seed": str(record.seed),
    }


def _list_table(record: Record) -> str | None:
    lists = figures.longest_lists(record, MOST_TABLE_ROWS)
    if not lists:
        return None
    predicted = {entry["name"]: entry["entries"] for entry in record.prediction.get("lists", [])}
    heads = [
        "list",
        "steps",
        "predicted entries",
        "actual entries",
        "time",
        "disk wait",
        "network wait",
        "disk",
        "network",
    ]
    rows = [
        [
            totals.name,
            f"{totals.builds:,}",
            count(predicted.get(totals.name)),
            count(totals.entries),
            duration(totals.seconds),
            percent(totals.disk_wait_seconds / totals.seconds),
            percent(totals.network_wait_seconds / totals.seconds),
            size(totals.disk_bytes / totals.seconds) + "/s",
            size(totals.network_bytes / totals.seconds) + "/s",
        ]
        for totals in lists
    ]
    return _table(heads, rows)


def _start_table(record: Record) -> str:
    rows = [
        [
            time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(start["time"])),
            start["slurm_job"] or "none",
            len(start["ranks"]),
            start["ranks"][0]["processor"],
            start["build"]["vectors"],
            start["build"]["mpi"],
            start["build"]["commit"],
        ]
        for start in record.starts[-MOST_TABLE_ROWS:]
    ]
    return _table(["time (UTC)", "job", "ranks", "processor", "vectors", "MPI", "commit"], rows)


def _run(record: Record, label: str) -> str:
    facts = "".join(
        f"<div><dt>{escape(name)}</dt><dd>{escape(value)}</dd></div>"
        for name, value in _facts(record).items()
    )
    site = record.prediction.get("site", {}).get("name")
    solutions = record.solutions
    parts = [
        f'<h1>{escape(label)}</h1><dl class="facts">{facts}</dl>',
        f'<p class="verdict">{escape(diagnose(record).sentence)}</p>',
        _section("Lists", "Entries of each list, as predicted and as counted.", tree_svg(record)),
        _section(
            "Timeline",
            "Height is the share of the time, and white is time between steps. "
            "A dashed line marks a resume.",
            figures.timeline(record),
        ),
        _section(
            "Throughput",
            f'Against the limits that the plan assumed for "{site}". They are measured ones if the '
            "run was given a calibrated site file.",
            figures.throughput(record),
        ),
        _section(
            "Balance", "Narrow is good: the largest part sets the memory.", figures.balance(record)
        ),
        _section(
            "Success",
            "The chance that a run has succeeded after this much work.",
            figures.success([record], ["this run"]),
        ),
        _section(
            "Steps", "Times are means over the ranks, and speeds their sums.", _list_table(record)
        ),
        _section("Starts", "One row for each time that the run was started.", _start_table(record)),
        _folded("Configuration", record.config),
        _folded(f"Solutions: {len(solutions)}", solutions[:MOST_SOLUTIONS]) if solutions else "",
    ]
    return f"<article>{''.join(parts)}</article>"


def _comparison(records: Sequence[Record], labels: Sequence[str]) -> str:
    rows = [
        [label, *_facts(record).values(), diagnose(record).bottleneck]
        for record, label in zip(records, labels, strict=True)
    ]
    shown = records[:MOST_TABLE_ROWS], labels[:MOST_TABLE_ROWS]
    parts = [
        f"<h1>Comparison of {len(records)} runs</h1>",
        _table(["run", *_facts(records[0]), "bottleneck"], rows),
        _section("Where the time went", "For a mean rank of each run.", figures.time_split(*shown)),
        _section(
            "Success",
            "Luck decides where a curve ends, so compare their slopes.",
            figures.success(*shown),
        ),
    ]
    return f"<article>{''.join(parts)}</article>"


def report_html(records: Sequence[Record]) -> str:
    """Several runs are compared, and then the first eight are shown one by one."""
    labels = [record.directory.resolve().name for record in records]
    if len(set(labels)) < len(labels):
        labels = [str(record.directory) for record in records]
    labels = [label.encode(errors="replace").decode() for label in labels]
    body = _comparison(records, labels) if len(records) > 1 else ""
    body += "".join(map(_run, records[:MOST_DETAILED_RUNS], labels))
    style = resources.files("wagner_analysis").joinpath("report.css").read_text()
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>wagner: {escape(labels[0])}</title><style>{style}</style></head>"
        f"<body>{body}</body></html>\n"
    )
