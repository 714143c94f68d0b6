"""./lab bench: makes every run, writes docs/results/<card>.json, and says which bars hold."""

import json
import re
import subprocess
import sys
from pathlib import Path

from file_sort import compare_with_sort
from runs import BARS, RUNS, Report, Results

FOLDER = Path(__file__).resolve().parents[2] / "docs/results"


def run(programs: Path, command: str) -> Report:
    print(command, file=sys.stderr, flush=True)
    lesson, *arguments = command.split()
    done = subprocess.run(
        [str(programs / lesson), *arguments, "--json"],
        stdout=subprocess.PIPE,
        text=True,
        check=False,
    )
    if done.returncode != 0:
        print(done.stdout, end="", file=sys.stderr)
        sys.exit(done.returncode)
    report: Report = json.loads(done.stdout)
    return report


def main(programs: Path) -> int:
    reports = [run(programs, command) for command in RUNS.values()]
    reports.append(compare_with_sort(programs))
    results = Results(reports)
    card = re.sub(r"[^a-z0-9]+", "-", results.device.lower().removeprefix("nvidia "))
    FOLDER.mkdir(parents=True, exist_ok=True)
    unfinished = FOLDER / f"{card}.unfinished"
    unfinished.write_text("[\n" + ",\n".join(map(json.dumps, reports)) + "\n]\n")
    unfinished.replace(FOLDER / f"{card}.json")

    for bar in BARS:
        verdict = "holds " if bar.holds(results) else "MISSED"
        limit = f"{'at most' if bar.at_most else 'at least'} {bar.limit:g}"
        print(f"{verdict} {bar.lesson} {bar.what}: {bar.measure(results):.4g} ({limit})")
    print(f"Wrote docs/results/{card}.json")
    # A missed bar is a fact about the card. Only a wrong result is a failure.
    return 0 if results.step("file", "prefetch")["ok"] else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
