"""run.h5 as h5py sees it, and the package in analysis/."""

import dataclasses
import json
import sys
import time
from html.parser import HTMLParser
from pathlib import Path

import h5py
import numpy as np
import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "analysis"))

from wagner_analysis import cli, read_record
from wagner_analysis.diagnosis import diagnose
from wagner_analysis.plots import figure_of

MARKUP = '<script>$\\frac{&"'


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.images, self.text = set(), {}, ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag == "img":
            self.images[dict(attributes)["alt"]] = dict(attributes)["src"]

    def handle_data(self, data):
        self.text += data + "\n"


def short_run(wagner, name="run", ranks=None):
    wagner("collide", "--hash", "sha256", "--bits", 32, "--run-dir", name, ranks=ranks)
    return wagner.directory / name


def test_the_record_is_readable_during_a_run_and_after_a_kill_and_goes_on(wagner):
    arguments = ["collide", "--hash", "sha256", "--bits", 80, "--run-dir", "run", "--threads", 1]
    path = wagner.directory / "run" / "run.h5"
    process = wagner.start(*arguments)
    try:
        while not path.exists() or not len(read_record(path).steps):
            assert process.poll() is None
            time.sleep(0.05)
    finally:
        process.kill()
        process.communicate()
    with h5py.File(path) as file:
        assert (file.attrs["version"], file.attrs["state"]) == (1, "running")
        before = file["steps"][:]

    wagner(*arguments, "--time-limit", "0.5s", status=75)
    record = read_record(path)
    assert (record.state, len(record.starts)) == ("stopped", 2)
    assert record.steps[: len(before)].tolist() == before.tolist()
    assert record.starts[1]["start_seconds"] >= before["end_seconds"].max()


def test_every_column_is_documented(wagner):
    manual = (wagner.root / "docs" / "record.md").read_text()
    with h5py.File(short_run(wagner) / "run.h5") as file:
        start = json.loads(file["starts"][()])[0]
        names = [*file, *file.attrs, *file["steps"].dtype.names, *file["rounds"].dtype.names]
    names += [*start, *start["build"], *start["ranks"][0]]
    assert [name for name in names if f"`{name}`" not in manual] == []


def test_runs_are_compared_and_their_names_stay_text(wagner):
    runs = [short_run(wagner, MARKUP), short_run(wagner, "other", ranks=2)]
    assert cli.report(list(map(str, runs))) == 0
    page = Page(runs[0] / "report.html")
    assert "Comparison of 2 runs" in page.text and MARKUP in page.text
    assert not page.tags & {"script", "link"}
    assert page.images and all(source.startswith("data:") for source in page.images.values())


@pytest.mark.parametrize(
    ("waits", "bottleneck"),
    [
        ([(0, 1), (0, 1)], "processor"),
        ([(6, 1), (6, 1)], "disk"),
        ([(0, 5), (0, 5)], "network"),
        ([(0, 0), (0, 8)], "imbalance"),
    ],
)
def test_the_bottleneck_follows_the_waits(wagner, waits, bottleneck):
    record = read_record(short_run(wagner, ranks=2))
    steps = record.steps[:2].copy()
    steps["seconds"] = 10
    steps["disk_wait_seconds"], steps["network_wait_seconds"] = np.transpose(waits)
    assert diagnose(dataclasses.replace(record, steps=steps, seconds=11)).bottleneck == bottleneck
    assert diagnose(dataclasses.replace(record, steps=steps, seconds=99)).bottleneck == "overhead"


def test_a_missing_torn_or_later_record_is_refused(wagner, capsys):
    def complaint():
        assert cli.report([str(wagner.directory / "run")]) == 2
        return capsys.readouterr().err

    assert "cannot read" in complaint()
    path = short_run(wagner) / "run.h5"
    with h5py.File(path, "r+") as file:
        file.attrs["version"] = 2
    assert "later release" in complaint()
    path.write_bytes(path.read_bytes()[:1000])
    assert "damaged" in complaint()


def test_other_files_are_not_plotted(wagner, capsys):
    for content in ("", "a,b\n1,2\n", "[site]\ncores = 1\n"):
        assert cli.plot([str(wagner.write("other.txt", content))]) == 2
        assert "cannot plot" in capsys.readouterr().err


def test_an_attacks_report_has_every_part_and_counts_what_the_attack_counted(wagner):
    config = wagner.root / "config" / "small.toml"
    result = wagner.json("attack", config, "--set", "plan.place=disk", "--run-dir", "run", ranks=2)
    record = read_record(wagner.directory / "run")
    assert record.solutions[0]["positions"] == result["solutions"][0]["positions"]
    assert record.rounds_done == result["rounds"]
    first = result["lists"][0]
    name = next(name for name in record.list_names if first["name"].startswith(name))
    assert record.steps_of(name)["entries_out"][:2].sum() == first["entries"]

    assert cli.report([str(record.directory)]) == 0
    page = Page(record.directory / "report.html")
    assert set(page.images) == {"Timeline", "Throughput", "Balance", "Success"}
    assert "svg" in page.tags and "is the bottleneck" in page.text.replace(" are ", " is ")


def test_a_sweep_and_a_calibration_are_plotted(wagner):
    config = wagner.root / "config" / "small.toml"
    sweep = wagner("plan", config, "--sweep", "plan.list_bits=14,16,60", "--csv").stdout
    measured = "[measured]\npacket_bytes = [4096, 65536]\ndisk_read_bytes_per_second = [1e7, 2e8]\n"
    for name, content in [("sweep", "\ufeff" + sweep.replace("\n", "\r\n")), ("site", measured)]:
        assert cli.plot([str(wagner.write(f"{name}.txt", content))]) == 0
        assert (wagner.directory / f"{name}.png").read_bytes().startswith(b"\x89PNG")
    [times, *_] = figure_of(sweep.encode()).axes[0].lines
    assert times.get_ydata()[0] == float(sweep.splitlines()[1].split(",")[2])
