"""Makes the benchmark's runs, saves each as it ends, and says which targets hold."""

from __future__ import annotations

import argparse
import contextlib
import hashlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from cudalab import install
from cudalab.bench.recorded import RESULTS, Report, Results, card_name
from cudalab.bench.runs import LESSONS, RUNS, MainRun, Run, WholeJob
from cudalab.bench.targets import TARGETS
from cudalab.build_folder import BuildFolder
from cudalab.project import find_lesson, module_command, refuse

PROBE = "01-vector-add"


def program_of(build: Path, run: Run) -> Path:
    if isinstance(run, MainRun):
        return build / "examples" / f"{run.lesson}-main"
    return build / "bin" / run.lesson


def command_of(build: Path, run: Run) -> list[str | Path]:
    arguments = run.arguments.split()
    if isinstance(run, WholeJob):
        return [*module_command("cudalab.bench.whole_job"), build / "bin", *arguments]
    if isinstance(run, MainRun):
        return [program_of(build, run), *arguments]
    return [program_of(build, run), *arguments, "--json"]


def fingerprint(build: Path, run: Run) -> str:
    """Changes when the program or its arguments do."""
    content = program_of(build, run).read_bytes() + run.arguments.encode()
    return hashlib.sha256(content).hexdigest()[:16]


def execute(command: list[str | Path], seconds: float) -> tuple[int, str]:
    """The exit status and output. However the command ends, it leaves no file or process."""
    with tempfile.TemporaryDirectory() as folder:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env={**os.environ, "TMPDIR": folder},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        with process:
            try:
                output, _ = process.communicate(timeout=seconds)
            finally:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
    return process.returncode, output


def find_device(build: Path, seconds: float) -> str:
    if PROBE not in LESSONS:
        refuse(f"bench asks {PROBE} for the card's name, and this copy of the course lacks it")
    smallest = Run(PROBE, "--n 1 --step vectorized --repeats 0")
    status, output = execute(command_of(build, smallest), seconds)
    if status != 0:
        sys.exit(status)  # the program has said why
    report = json.loads(output)
    if report["emulated"]:
        sys.exit("bench needs a GPU: an emulated run has only estimates")
    return str(report["device"])


def measure(build: Path, run: Run, device: str, seconds: float) -> tuple[Report | None, str]:
    """The run's report if it gave one, and why it failed if it did."""
    try:
        status, output = execute(command_of(build, run), seconds)
    except subprocess.TimeoutExpired:
        return None, f"it was stopped after {seconds:g} s"
    except OSError as error:
        return None, str(error)
    failure = f"it ended with status {status}" if status else ""
    if isinstance(run, MainRun):
        report = {"lesson": run.lesson, "device": device, "output": output}
        return None if failure else report, failure
    try:
        return json.loads(output), failure
    except ValueError:
        return None, failure or "it printed no report"


def is_saved(results: Results, name: str, build: Path) -> bool:
    saved = results.reports.get(name, {}).get("fingerprint")
    return program_of(build, RUNS[name]).exists() and saved == fingerprint(build, RUNS[name])


def print_targets(results: Results, lessons: list[str]) -> None:
    verdicts = {True: "holds", False: "MISSED", None: "not measured"}
    for target in TARGETS:
        if any(lesson.startswith(target.lesson) for lesson in lessons):
            holds = target.holds(results)
            value = "" if holds is None else f": {target.measure(results):.4g}"
            print(f"{verdicts[holds]:12} {target.lesson} {target.what}{value} ({target.demand})")


def make_runs(build: Path, lessons: list[str], options: argparse.Namespace) -> int:
    device = find_device(build, options.timeout)
    results = Results(options.results / f"{card_name(device)}.json")
    names = [name for name, run in RUNS.items() if run.lesson in lessons]
    if options.resume:
        names = [name for name in names if not is_saved(results, name, build)]

    failures = []
    for number, name in enumerate(names, 1):
        run, start = RUNS[name], time.monotonic()
        report, failure = measure(build, run, device, options.timeout)
        if report:
            # A report of a wrong result is saved too, but with no fingerprint, to be tried again.
            stamp = {} if failure else {"fingerprint": fingerprint(build, run)}
            results.save(name, {**report, **stamp})
        if failure:
            kept = ". Its earlier result is kept" if not report and name in results.reports else ""
            failures.append(f"{name} ({run.lesson} {run.arguments.strip()}): {failure}{kept}")
        ending = f"{'FAILED after ' if failure else ''}{time.monotonic() - start:.1f} s"
        print(f"[{number}/{len(names)}] {run.lesson} {name}: {ending}", file=sys.stderr, flush=True)

    print_targets(results, lessons)
    print(f"The reports are in {results.path}")
    for failure in failures:
        print(f"FAILED {failure}")
    # A missed target is a fact about the card. Only a run that went wrong is a failure.
    return 1 if failures else 0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("lessons", nargs="*", metavar="LESSON", help="only these lessons")
    parser.add_argument(
        "--resume", action="store_true", help="skip the runs that these programs have finished"
    )
    parser.add_argument("--timeout", type=float, default=600, help="seconds that one run may take")
    parser.add_argument("--results", type=Path, default=RESULTS, help="the folder to save in")


def main(options: argparse.Namespace) -> int:
    lessons = [find_lesson(word) for word in options.lessons] or LESSONS
    if not 0 < options.timeout <= 86400:
        refuse("--timeout must be more than 0 seconds, and at most a day")
    if install.backend() != "gpu":
        refuse("bench needs a GPU: an emulated run has only estimates")
    build = install.set_up("bench")
    BuildFolder(build).build([])
    for stop in [signal.SIGTERM, signal.SIGHUP]:
        signal.signal(stop, signal.default_int_handler)
    try:
        return make_runs(build, lessons, options)
    except KeyboardInterrupt:
        print("Stopped. Finished runs are saved: add --resume to go on.", end="", file=sys.stderr)
        raise
