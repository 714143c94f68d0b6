"""The runs that `./lab bench` makes, and the speed bars that are read from them."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Report = dict[str, Any]

ROOT = Path(__file__).resolve().parents[2]
RESULTS = ROOT / "docs/results"
LESSONS = sorted(folder.name for folder in ROOT.glob("[0-9][0-9]-*"))

DISTRIBUTIONS = ["uniform", "gaussian", "zero", "bucket", "staggered", "sorted", "reversed", "few"]
SAMPLE_POWERS = range(8, 31, 2)
JULIA = "--width 8192 --height 8192 --c -0.8,0.156 --center 0,0 --zoom 1 --max-iter 200 --samples 1"


def named(*steps: str) -> str:
    return " ".join(f"--step {step}" for step in steps)


GPU_SORTS = named("parallel-partition", "iterative", "multi-pivot", "cub-merge", "cub-radix")
LARGE_SORT = f"06-quicksort-cdp --n 2^26 {GPU_SORTS} --repeats 7"
METHODS = named("fused", "stratified", "importance", "sobol")

# Each is a lesson and its arguments.
RUNS = {
    "add": "01-vector-add --n 2^28",
    "uniform": "02-curand --n 2^30 --distribution uniform",
    "integral": "03-monte-carlo --n 2^30 --integrand nested-root --from 0 --to 1",
    "gauss3d": f"03-monte-carlo --n 2^30 --integrand gauss3d {METHODS}",
    **{
        f"samples-{k}": f"03-monte-carlo --n 2^{k} --integrand nested-root {METHODS} --repeats 21"
        for k in SAMPLE_POWERS
    },
    "sum": "04-reduction --n 2^30 --data uniform",
    "sum-wide": f"04-reduction --n 2^30 --data wide {named('single-pass', 'exact', 'cub')}",
    "sum-small": "04-reduction --n 2^20 --data uniform",
    "julia": f"05-julia {JULIA} --output /dev/null",
    "sort-small": "06-quicksort-cdp --n 2^20 --type u32 --distribution uniform --launch-costs",
    "sort": f"06-quicksort-cdp --n 2^24 --type u32 --distribution uniform {GPU_SORTS}",
    **{
        f"sort-{key}-{name}": f"{LARGE_SORT} --type {key} --distribution {name}"
        for key in ["u32", "u64"]
        for name in DISTRIBUTIONS
    },
    "managed": "07-unified-memory --n 2^26 --format integers --repeats 15",
    "interop-small": "08-c-interop --n 2^10",
    "interop": "08-c-interop --n 2^24 --repeats 51",
}
FILE_RUN = "07-unified-memory --input numbers.txt --output sorted.txt --format integers"


def card_name(device: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", device.lower().removeprefix("nvidia "))


class Results:
    def __init__(self, reports: list[Report]) -> None:
        by_command = {" ".join([report["lesson"], *report["args"]]): report for report in reports}
        self.device: str = reports[0]["device"]
        self.reports = {
            name: by_command[f"{command} --json"]
            for name, command in {**RUNS, "file": FILE_RUN}.items()
        }

    def step(self, run: str, name: str) -> Report:
        """A step that was skipped has NaN for its time, and so meets no bar."""
        found: Report = next(step for step in self.reports[run]["steps"] if step["name"] == name)
        return {"ms": float("nan"), **found}

    def speedup(self, run: str, step: str, over: str, field: str = "ms") -> float:
        return float(self.step(run, over)[field] / self.step(run, step)[field])


@dataclass(frozen=True)
class Bar:
    lesson: str
    what: str
    limit: float
    measure: Callable[[Results], float]
    at_most: bool = False

    @property
    def demand(self) -> str:
        return f"{'at most' if self.at_most else 'at least'} {self.limit:g}"

    def holds(self, results: Results) -> bool:
        value = self.measure(results)
        return value <= self.limit if self.at_most else value >= self.limit


def ratio(run: str, step: str, over: str, limit: float, where: str = "", field: str = "ms") -> Bar:
    what = f"`{step}` against `{over}`{where and ', ' + where}"
    return Bar(
        RUNS.get(run, FILE_RUN)[:2],
        what,
        limit,
        lambda results: results.speedup(run, step, over, field),
    )


def slowest_distribution(key: str) -> Bar:
    def measure(results: Results) -> float:
        times = [
            float(results.step(f"sort-{key}-{name}", "multi-pivot")["ms"]) for name in DISTRIBUTIONS
        ]
        return max(times) / times[0]

    return Bar(
        "06",
        f"`multi-pivot`'s slowest distribution over `uniform`, {key}",
        2,
        measure,
        at_most=True,
    )


BARS = [
    ratio("add", "vectorized", "thrust", 0.99),
    ratio("add", "opencl", "vectorized", 0.95),
    ratio("add", "pinned-overlap", "pageable", 3),
    Bar(
        "02",
        "`stateless` against the fastest host-API generator",
        1.08,
        lambda r: float(r.step("uniform", "stateless")["ratio"]),
    ),
    ratio("integral", "fused", "library", 2),
    Bar(
        "03",
        "the error of `stratified`",
        1e-11,
        lambda r: abs(float(r.step("integral", "stratified")["error"])),
        at_most=True,
    ),
    ratio("sum", "single-pass", "cub", 1, "2^30"),
    ratio("sum-small", "single-pass", "cub", 1.3, "2^20"),
    ratio("sum", "exact", "cub", 0.9, "uniform"),
    ratio("sum-wide", "exact", "cub", 0.9, "wide"),
    ratio("julia", "unrolled", "block-per-pixel", 60),
    ratio("julia", "unrolled", "tiles", 1.4),
    ratio("sort", "parallel-partition", "cub-merge", 0.15, "2^24"),
    ratio("sort-u32-uniform", "multi-pivot", "cub-merge", 1, "2^26 u32"),
    ratio("sort-u64-uniform", "multi-pivot", "cub-merge", 1, "2^26 u64"),
    slowest_distribution("u32"),
    slowest_distribution("u64"),
    ratio("managed", "prefetch", "on-demand", 5, "to the device", "to_device_ms"),
    ratio("managed", "prefetch", "pinned", 0.8, "to the device", "to_device_ms"),
    ratio("file", "prefetch", "sort -n", 5, "file to file"),
    Bar(
        "07",
        "host memory over (file + keys)",
        2,
        lambda r: float(r.reports["file"]["memory_ratio"]),
        at_most=True,
    ),
    ratio("interop", "handle", "direct", 0.95),
]
