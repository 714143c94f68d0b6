"""Times one whole job beside another tool, and prints the report as JSON."""

import argparse
import json
from pathlib import Path

from cudalab.bench.file_sort import compare_file_sorts
from cudalab.bench.picture_file import compare_with_opencv


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of programs: build/gpu/bin")
    jobs = parser.add_subparsers(dest="job", required=True)
    picture = jobs.add_parser("picture", help="lesson 05 against OpenCV")
    picture.add_argument("width", type=int)
    picture.add_argument("height", type=int)
    file = jobs.add_parser("file", help="lesson 07 against Polars")
    file.add_argument("lines", type=int)
    file.add_argument("--with-sort", action="store_true", help="and against sort -n")
    options = parser.parse_args()

    if options.job == "picture":
        report = compare_with_opencv(options.programs, options.width, options.height)
    else:
        report = compare_file_sorts(options.programs, options.lines, options.with_sort)
    print(json.dumps(report))
    return 1 if any(step.get("ok") is False for step in report["steps"]) else 0


if __name__ == "__main__":
    raise SystemExit(main())
