"""The commands wagner-report and wagner-plot."""

import argparse
import csv
import sys
from pathlib import Path

from .page import report_html
from .plots import figure_of
from .record import RecordError, read_record


def _refuse(parser: argparse.ArgumentParser, message: object) -> int:
    print(f"{parser.prog}: {message}", file=sys.stderr)
    return 2


def _runs_in(directory: Path) -> list[Path]:
    """An array's directory stands for those of its runs that have begun."""
    tasks = [record.parent for record in directory.glob("task-*/run.h5")]
    return sorted(tasks, key=lambda task: (len(task.name), task.name)) or [directory]


def report(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="wagner-report", description="Writes one HTML page about a run, or comparing several."
    )
    parser.add_argument("runs", nargs="+", type=Path, metavar="RUN_DIR")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help="default: report.html in the first RUN_DIR",
    )
    arguments = parser.parse_args(argv)
    first = arguments.runs[0]
    output = arguments.output or (first if first.is_dir() else first.parent) / "report.html"
    try:
        records = [read_record(run) for given in arguments.runs for run in _runs_in(given)]
        output.write_text(report_html(records), encoding="utf-8")
    except RecordError as error:
        return _refuse(parser, error)
    except OSError as error:
        return _refuse(
            parser, f"cannot write {output}: {error.strerror}; name another with --output"
        )
    print(output)
    return 0


def plot(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="wagner-plot",
        description="Plots the output of 'wagner plan --sweep ... --csv' or of 'wagner calibrate'.",
    )
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="that output, or - for standard input"
    )
    parser.add_argument(
        "-o", "--output", type=Path, metavar="IMAGE", help="PNG, SVG or PDF (default: FILE as .png)"
    )
    arguments = parser.parse_args(argv)
    is_piped = str(arguments.file) == "-"
    try:
        figure = figure_of(sys.stdin.buffer.read() if is_piped else arguments.file.read_bytes())
    except OSError as error:
        return _refuse(parser, f"cannot read {arguments.file}: {error.strerror}")
    except (ValueError, TypeError, csv.Error) as error:
        return _refuse(
            parser,
            f"cannot plot {arguments.file}: {error}; give the output of 'wagner plan --sweep ... "
            "--csv' or of 'wagner calibrate'",
        )
    output = arguments.output or Path("plot" if is_piped else arguments.file).with_suffix(".png")
    try:
        figure.savefig(output, dpi=130)
    except (OSError, ValueError) as error:
        return _refuse(parser, f"cannot write {output}: {error}")
    print(output)
    return 0
