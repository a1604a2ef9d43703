"""The example of docs/library.md, built against an installed package."""

import subprocess


def test_the_example_builds_against_the_installed_package_and_runs_on_two_ranks(wagner, tmp_path):
    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    example = wagner.root / "examples/subset-sum"
    assert len((example / "subset_sum.cpp").read_text().splitlines()) < 100
    run("cmake", "--install", wagner.program.parents[1], "--prefix", "prefix")
    run(
        "cmake", "-S", example, "-B", "example", "-GNinja", f"-DCMAKE_PREFIX_PATH={tmp_path}/prefix"
    )
    run("cmake", "--build", "example")
    for launcher in ([], wagner.command(ranks=2)[:-1]):
        assert run(*launcher, "example/subset_sum").count("The subset") == 1
