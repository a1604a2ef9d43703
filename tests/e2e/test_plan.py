"""`wagner plan` and `wagner calibrate`, against the thesis and against real runs."""

import csv
import math
import statistics
from concurrent.futures import ThreadPoolExecutor

import pytest
import tomllib
from instances import ON_DISK, sets, small

GIB = 1 << 30


def plan_2009(wagner, *options, **keywords):
    site = ("--site", wagner.root / "jobs/sites/cluster-2009.toml")
    return wagner.json("plan", wagner.root / "config/fsb48-2009.toml", *site, *options, **keywords)


@pytest.mark.parametrize(
    ("bits", "runs", "gibibytes"), [(36, 256.5, 2688), (37, 16.5, 5376), (38, 1.58, 10496)]
)
def test_the_figures_of_2009_follow_from_the_model(wagner, bits, runs, gibibytes):
    plan = plan_2009(wagner, *sets(plan_list_bits=bits), status=2 if bits == 38 else 0)
    assert plan["expected_runs"] == pytest.approx(runs, abs=0.01)
    assert plan["list_bytes"] == gibibytes * GIB
    assert plan["fits"] == (bits < 38)


def test_a_plan_that_cannot_fit_says_what_is_short(wagner):
    config = wagner.root / "config/fsb48-2009.toml"
    done = wagner("plan", config, "--memory", "8GiB", "--capacity", "5000GiB", status=2)
    assert "of storage, which is 401 GiB more" in done.stderr and "list_bits = 36" in done.stderr


@pytest.mark.parametrize(
    ("variant", "list_bits", "entry_bits", "entry_bytes"),
    [(48, 38, 190, 5), (160, 127, 632, 17), (224, 177, 884, 24), (256, 202, 1010, 27)],
)
def test_table_7_1_is_reproduced(wagner, variant, list_bits, entry_bits, entry_bytes):
    config = wagner.root / "config/table-7.1.toml"
    plan = wagner.json("plan", config, "--unlimited", *sets(problem_variant=variant))
    assert (plan["list_bits"], plan["lists"][0]["open_bits"]) == (list_bits, entry_bits)
    assert plan["leaf_bytes"] == entry_bytes * 2 ** (list_bits + 4)


def test_fsb512_is_priced_in_logarithms(wagner):
    common = ("plan", wagner.root / "config/fsb48.toml", *sets(problem_variant=512))
    free, bounded = wagner.json(*common, "--unlimited"), wagner.json(*common)
    assert 100 < free["log2_operations"] < bounded["log2_operations"] < 1984
    text = wagner(*common).stdout
    assert "information-set decoding" in text and "breaks the 512-bit hash" in text


@pytest.mark.parametrize(
    ("method", "rows", "list_bits"),
    [("wagner", 71, 12), ("two-phase", 71, 12), ("pollard", 54, 9), ("linearized", 128, 12)],
)
def test_the_mean_number_of_runs_is_as_predicted(wagner, method, rows, list_bits):
    keys = sets(problem_r=rows, plan_method=method, plan_list_bits=list_bits)
    common = (wagner.root / "config/small.toml", *keys, "--threads", 1)
    predicted = wagner.json("plan", *common)["expected_runs"]

    def rounds(seed):
        return wagner.json("attack", *common, "--seed", seed)["rounds"]

    with ThreadPoolExecutor(3) as pool:
        measured = list(pool.map(rounds, range(200)))
    print(f"{method}: {predicted:.2f} predicted, {statistics.mean(measured):.2f} measured")
    assert predicted > 2
    assert statistics.mean(measured) == pytest.approx(predicted, rel=0.2)


def test_peak_storage_is_as_predicted(wagner):
    common = (wagner.root / "config/small.toml", *ON_DISK, *sets(plan_list_bits=21))
    common += (*sets(plan_method="two-phase", problem_r=110),)
    predicted = wagner.json("plan", *common)["storage_bytes"]
    measured = wagner.json("attack", *common, "--seed", 1)["peak_store_bytes"]
    assert measured == pytest.approx(predicted, rel=0.05)


def test_storage_covers_parts_that_each_spill_into_one_more_extent(wagner):
    keys = sets(plan_method="linearized", plan_list_bits=22, plan_place="disk")
    common = (wagner.root / "config/fsb48.toml", *keys, *sets(problem_r=168))
    predicted = wagner.json("plan", *common)["storage_bytes"]
    measured = wagner.json("attack", *common, "--seed", 1)["peak_store_bytes"]
    assert 0.9 * predicted < measured <= predicted


def test_many_solutions_get_a_plan_that_does_not_run_out_of_rounds(wagner):
    keys = sets(problem_n=24576, problem_r=156, plan_method="linearized", plan_list_bits=18)
    common = (wagner.root / "config/fsb48.toml", *keys)
    few, many = (wagner.json("plan", *common, "--solutions", count) for count in (100, 100_000))
    assert many["expected_runs"] == pytest.approx(1000 * few["expected_runs"], rel=0.01)


def test_a_saved_plan_is_run_exactly_and_can_be_edited(wagner):
    wagner("plan", *small(wagner, "two-phase"), "--save", "saved.toml")
    direct = wagner.json("attack", *small(wagner, "two-phase"), "--seed", 3)
    assert wagner.json("attack", "saved.toml", "--seed", 3)["lists"] == direct["lists"]
    text = (wagner.directory / "saved.toml").read_text()
    edited = wagner.json(
        "attack", wagner.write("a.toml", text.replace('"ram"', '"disk"')), "--seed", 3
    )
    assert edited["lists"] == direct["lists"] and edited["store_bytes_written"] > 0
    broken = wagner.write("b.toml", text.replace("zero_bits = ", "zero_bits = 1", 1))
    assert "must agree" in wagner("attack", broken, status=2).stderr
    assert "exists" in wagner("plan", "a.toml", "--save", "saved.toml", status=2).stderr


def test_clamping_can_be_pinned_by_level(wagner):
    keys = sets(problem_r=60, plan_method="wagner", plan_lists=8, plan_clamping="[2, 11, 13]")
    common = (wagner.root / "config/small.toml", *keys, *sets(plan_list_bits=13))
    zero_bits = {row["zero_bits"] for row in wagner.json("plan", *common)["lists"][:-1]}
    assert zero_bits == {2, 13, 26}
    assert wagner.json("attack", *common)["status"] == "solved"


def test_a_sweep_shows_what_more_storage_buys(wagner):
    common = ("plan", wagner.root / "config/fsb48.toml", *sets(problem_r=204), "--memory", "1GiB")
    printed = wagner(*common, "--sweep", "storage=8GiB..512GiB", "--csv").stdout
    rows = list(csv.DictReader(printed.splitlines()))
    seconds = [float(row["expected_seconds"]) for row in rows]
    assert [row["storage"] for row in rows[:2]] == ["8GiB", "16GiB"] and len(rows) == 7
    assert seconds == sorted(seconds, reverse=True) and seconds[0] > 2 * seconds[-1]
    by_rows = wagner.json(*common, "--sweep", "problem.r=192,196")["rows"]
    assert by_rows[0]["log2_operations"] < by_rows[1]["log2_operations"]


def test_calibrate_prints_a_site_file_that_plan_reads(wagner):
    options = ("--threads", 1, "--capacity", "128MiB")
    printed = wagner("calibrate", *options, ranks=2).stdout
    site = tomllib.loads(printed)
    assert all(0 < rate < math.inf for rate in site["rates"].values())
    assert all(len(speeds) == 5 and min(speeds) > 0 for speeds in site["measured"].values())
    assert "mpi_bytes_per_second" in site["measured"]
    plan = wagner.json("plan", *small(wagner, "wagner"), "--site", wagner.write("s.toml", printed))
    assert plan["site"]["ranks"] == 2
