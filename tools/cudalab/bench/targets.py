"""The speed targets. Most are the ratio of two times in one run."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

from cudalab.bench.picture_file import STB_BYTES
from cudalab.bench.recorded import Results
from cudalab.bench.runs import (
    DISTRIBUTIONS,
    GENERATORS,
    KEY_TYPES,
    PRODUCT_SIDES,
    RUNS,
    SMALL_SORTS,
)


@dataclass(frozen=True)
class Target:
    lesson: str
    what: str
    limit: float
    measure: Callable[[Results], float]
    at_most: bool = False

    @property
    def demand(self) -> str:
        return f"{'at most' if self.at_most else 'at least'} {self.limit:g}"

    def holds(self, results: Results) -> bool | None:
        """None if it was not measured."""
        value = self.measure(results)
        if math.isnan(value):
            return None
        return value <= self.limit if self.at_most else value >= self.limit


def ratio(run: str, step: str, over: str, limit: float, where: str, field: str = "ms") -> Target:
    return Target(
        RUNS[run].lesson[:2],
        f"`{step}` against `{over}`, {where}",
        limit,
        lambda results: results.speedup(run, step, over, field=field),
    )


def slowest_distribution(key: str) -> Target:
    def measure(results: Results) -> float:
        times = [results.value(f"sort-{key}-{name}", "multi-pivot") for name in DISTRIBUTIONS]
        return math.nan if any(map(math.isnan, times)) else max(times) / times[0]

    what = f"`multi-pivot`'s slowest distribution over `uniform`, {key}"
    return Target("06", what, 2, measure, at_most=True)


TARGETS = [
    ratio("add", "vectorized", "thrust", 0.99, "2^28"),
    ratio("add", "opencl", "vectorized", 0.95, "2^28"),
    Target(
        "02",
        "`stateless` against the fastest host-API generator, 2^30",
        1.08,
        lambda results: results.speedup("uniform", "stateless", *GENERATORS),
    ),
    ratio("integral", "fused", "library", 1.5, "2^30"),
    ratio("integral", "stratified", "library", 0.33, "2^30"),
    ratio("integral", "sobol", "library", 0.33, "2^30"),
    ratio("integral-1e6", "fused", "library", 0.5, "10^6"),
    ratio("integral-1e6", "stratified", "library", 0.5, "10^6"),
    ratio("integral-1e6", "sobol", "library", 0.5, "10^6"),
    Target(
        "03",
        "the error of `stratified`, 2^30",
        1e-11,
        lambda results: abs(results.value("integral", "stratified", "error")),
        at_most=True,
    ),
    ratio("sum", "single-pass", "cub", 1, "2^30"),
    ratio("sum-small", "single-pass", "cub", 1.3, "2^20"),
    ratio("sum-reproducible", "exact", "cub-reproducible", 1.2, "2^29"),
    ratio("sum", "exact", "cub", 0.9, "2^30 uniform"),
    ratio("sum-wide", "exact", "cub", 0.9, "2^30 wide"),
    ratio("julia", "unrolled", "tiles", 1.4, "8192 × 8192"),
    ratio("picture", "picture", "opencv", 3, "3840 × 2160, from the first launch to the file"),
    Target(
        "05",
        "that file's size over its size with stb's own compressor",
        1,
        lambda results: results.value("picture", "picture", "file_bytes") / STB_BYTES,
        at_most=True,
    ),
    ratio("sort", "parallel-partition", "cub-merge", 0.15, "2^24 u32"),
    *(
        ratio(f"sort-{key}-{n}", "multi-pivot", "cub-merge", 1, f"{float(n):,.0f} {key}")
        for key in KEY_TYPES
        for n in SMALL_SORTS
    ),
    ratio("sort-u32-uniform", "multi-pivot", "cub-merge", 1, "2^26 u32"),
    ratio("sort-u64-uniform", "multi-pivot", "cub-merge", 1, "2^26 u64"),
    ratio("sort-u32-uniform", "multi-pivot", "cub-radix", 1.2, "2^26 u32"),
    ratio("sort-u64-uniform", "multi-pivot", "cub-radix", 2, "2^26 u64"),
    *map(slowest_distribution, KEY_TYPES),
    ratio("managed", "prefetch", "pinned", 0.8, "2^26, to the device", "to_device_ms"),
    ratio("file", "prefetch", "polars", 1.5, "5 × 10^7 lines, file to file"),
    ratio("file", "prefetch", "sort -n", 5, "the same"),
    Target(
        "07",
        "host memory over (file + keys)",
        2,
        lambda results: results.run_value("file", "memory_ratio"),
        at_most=True,
    ),
    ratio("interop", "resident", "cpu", 10, "2^24"),
    ratio("interop", "resident", "cublas", 0.95, "2^24"),
    ratio("interop", "fused", "cpu-fused", 10, "2^24"),
    ratio("interop", "fused", "cublas", 1.5, "2^24"),
    ratio("interop", "handle", "direct", 0.95, "2^24"),
    ratio("product", "double-buffered", "cublas", 0.97, "4096"),
    *(ratio(f"product-{n}", "double-buffered", "cublas", 0.9, n) for n in PRODUCT_SIDES),
    ratio("product", "mma", "cublas-half", 0.55, "4096"),
]
