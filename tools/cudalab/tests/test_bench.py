import json
import math
import os
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from cudalab.bench.recorded import Results
from cudalab.bench.runs import LESSONS, RUNS, SWEEPS
from cudalab.bench.targets import TARGETS

HERE = Path(__file__).parent
FIRST_RELEASE = HERE / "data/first_release.json"
BENCH_WITHOUT_BUILDING = """
import pathlib, sys
from cudalab import build_folder, cli, install
install.set_up = lambda command: pathlib.Path(sys.argv[1])
build_folder.BuildFolder.build = lambda *_: None
sys.exit(cli.main(sys.argv[2:]))
"""


class Bench:
    """./lab bench, over a build folder of stand-in programs."""

    def __init__(self, folder):
        self.folder = folder
        self.file = folder / "h200.json"
        self.log = folder / "calls"
        for lesson in LESSONS:
            for program in [folder / "bin" / lesson, folder / "examples" / f"{lesson}-main"]:
                program.parent.mkdir(exist_ok=True)
                shutil.copy(HERE / "data/stand_in.sh", program)

    def start(self, *arguments, **patterns):
        self.log.write_text("")
        command = [sys.executable, "-B", "-c", BENCH_WITHOUT_BUILDING, self.folder, "bench"]
        return subprocess.Popen(
            [*command, "--results", self.folder, *arguments],
            env={**os.environ, "LAB_BACKEND": "gpu", "CALLS": str(self.log), **patterns},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def run(self, *arguments, **patterns):
        process = self.start(*arguments, **patterns)
        self.output, _ = process.communicate(timeout=120)
        return process.returncode

    def calls(self):
        return self.log.read_text().splitlines()[1:]  # the first only asks for the card's name

    def saved(self):
        return Results(self.file).reports


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


def runs_of(lesson):
    return [name for name, run in RUNS.items() if run.lesson == lesson]


def test_one_lesson_is_measured_alone(bench):
    assert bench.run("04-reduction") == 0
    assert list(bench.saved()) == runs_of("04-reduction")
    assert bench.saved()["main-04"]["output"] == "04-reduction-main is right\n"
    assert "holds        04 `single-pass` against `cub`, 2^20: 2 " in bench.output
    assert "not measured 04 `exact` against `cub-reproducible`" in bench.output
    assert "thrust" not in bench.output


def test_one_lesson_keeps_the_first_releases_other_results(bench):
    shutil.copy(FIRST_RELEASE, bench.file)
    before = bench.saved()
    assert bench.run("01-vector-add") == 0
    after = bench.saved()
    assert after["add"] != before.pop("add")
    assert {name: after[name] for name in before} == before


def test_a_stopped_benchmark_keeps_what_it_finished_and_resumes(bench):
    process = bench.start("04-reduction", HANG="04* --n 2^20 *")
    deadline = time.monotonic() + 60
    while "2^20" not in bench.log.read_text() and time.monotonic() < deadline:
        time.sleep(0.05)
    process.terminate()
    output, _ = process.communicate(timeout=30)  # which a `sleep` left behind would outlast
    assert process.returncode == 130 and "--resume" in output
    assert list(bench.saved()) == ["sum", "sum-wide"]

    assert bench.run("04-reduction", "--resume") == 0
    assert list(bench.saved()) == runs_of("04-reduction")
    assert len(bench.calls()) == len(runs_of("04-reduction")) - 2


def test_resuming_measures_a_changed_program_again(bench):
    bench.run("01-vector-add", "04-reduction")
    with (bench.folder / "bin/04-reduction").open("a") as program:
        program.write("# changed\n")
    bench.run("01-vector-add", "--resume", "04-reduction")
    assert {call.split()[0] for call in bench.calls()} == {"04-reduction"}


@pytest.mark.parametrize("fault", ["CRASH", "HANG", "WRONG"])
def test_it_goes_on_past_a_failure_and_tries_that_run_again(bench, fault):
    assert bench.run("04-reduction", "--timeout", "3", **{fault: "*--data wide*"}) == 1
    assert "FAILED sum-wide" in bench.output
    assert "not measured 04 `exact` against `cub`, 2^30 wide" in bench.output
    assert set(bench.saved()) >= set(runs_of("04-reduction")) - {"sum-wide"}
    assert bench.run("04-reduction", "--resume") == 0
    assert ["--data wide" in call for call in bench.calls()] == [True]


def test_a_crash_keeps_the_earlier_result(bench):
    bench.run("04-reduction")
    before = bench.saved()["sum-wide"]
    assert bench.run("04-reduction", CRASH="*--data wide*") == 1
    assert bench.saved()["sum-wide"] == before
    assert "earlier result is kept" in bench.output


@pytest.mark.parametrize("text", ["[{", '{"a": 1}', "[1]", '[{"lesson": "01"}]'])
def test_a_damaged_file_is_named_and_left_alone(bench, text):
    bench.file.write_text(text)
    assert bench.run("01-vector-add") == 1
    assert "h200.json is not a file that" in bench.output
    assert bench.file.read_text() == text


def test_the_first_releases_results_load_whole():
    results = Results(FIRST_RELEASE)
    loaded = [{k: v for k, v in r.items() if k != "run"} for r in results.reports.values()]
    text = FIRST_RELEASE.read_text().replace('"library"', '"buffered-library"')
    assert loaded == json.loads(text)
    for name in set(results.reports) & set(RUNS):
        assert results.reports[name]["lesson"] == RUNS[name].lesson
    assert "reversed" in results.reports["sort-u64-reversed"]["args"]
    assert results.speedup("file", "prefetch", "sort -n") == pytest.approx(8.99, abs=0.01)
    assert math.isnan(results.speedup("integral", "fused", "library"))


def test_a_missing_run_never_changes_a_targets_figure():
    whole = Results(FIRST_RELEASE)
    generator = random.Random(1)
    for _ in range(50):
        part = Results(FIRST_RELEASE)
        for name in generator.sample(sorted(part.reports), 5):
            del part.reports[name]
        for target in TARGETS:
            assert target.holds(part) is None or target.measure(part) == target.measure(whole)


def test_every_lesson_is_swept_over_runs_that_are_made():
    assert {sweep.lesson for sweep in SWEEPS} == set(LESSONS)
    for sweep in SWEEPS:
        assert {RUNS[run].lesson for run in sweep.runs} == {sweep.lesson}
