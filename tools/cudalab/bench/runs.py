"""The runs that `./lab bench` makes, and the sweeps over size that are read from them."""

from __future__ import annotations

from dataclasses import dataclass

from cudalab.project import lessons

LESSONS = lessons()


@dataclass(frozen=True)
class Run:
    """A lesson's `bench/` program, with these arguments."""

    lesson: str
    arguments: str


class MainRun(Run):
    """A lesson's `main` program, whose output is kept as text."""


class WholeJob(Run):
    """A comparison with another tool, from start to finish. The arguments are whole_job.py's."""


def named(*steps: str) -> str:
    return " ".join(f"--step {step}" for step in steps)


KEY_TYPES = ["u32", "u64"]
DISTRIBUTIONS = ["uniform", "gaussian", "zero", "bucket", "staggered", "sorted", "reversed", "few"]
GENERATORS = ["xorwow", "mrg32k3a", "mtgp32", "philox", "sobol"]
METHODS = ["fused", "stratified", "importance", "sobol"]
TUNED_SUMS = ["single-pass", "exact", "cub"]
TUNED_SORTS = ["multi-pivot", "cub-merge", "cub-radix"]
TUNED_INTEROP = ["resident", "fused", "cublas", "cpu", "cpu-fused"]
GPU_SORTS = ["parallel-partition", "iterative", *TUNED_SORTS]
SMALL_SORTS = ["3001", "1e5", "1e6"]
MORE_SORTS = ["1000", "17011", "10000019"]
TUNED_PRODUCTS = ["double-buffered", "cublas", "wmma", "mma", "cublas-half"]
# Just under and just over a whole number of tiles, which leave the last wave in different states.
PRODUCT_SIDES = ["1023", "1024", "1031", "4095", "4099"]
ERRORS = ["1e-4", "1e-8"]
JULIA_VIEW = "--c -0.8,0.156 --center 0,0 --zoom 1 --max-iter 200 --samples 1 --output /dev/null"


def integral(n: str) -> Run:
    return Run("03-monte-carlo", f"--n {n} --integrand nested-root {named(*METHODS, 'library')}")


def julia(width: int, height: int, *steps: str) -> Run:
    return Run("05-julia", f"--width {width} --height {height} {JULIA_VIEW} {named(*steps)}")


def sort(n: str, key: str, steps: list[str], distribution: str = "uniform", more: str = "") -> Run:
    keys = f"--n {n} --type {key} --distribution {distribution}"
    return Run("06-quicksort-cdp", f"{keys} {named(*steps)} {more}")


def products(sides: list[str]) -> dict[str, Run]:
    return {f"product-{n}": Run("09-tiling", f"--n {n} {named(*TUNED_PRODUCTS)}") for n in sides}


def small_sorts(sizes: list[str]) -> dict[str, Run]:
    return {
        f"sort-{key}-{n}": sort(n, key, TUNED_SORTS, more="--repeats 51")
        for key in KEY_TYPES
        for n in sizes
    }


# The runs that the targets are read from. They are made first.
TARGET_RUNS: dict[str, Run] = {
    "add": Run("01-vector-add", "--n 2^28"),
    "uniform": Run("02-curand", "--n 2^30 --distribution uniform"),
    "integral": Run("03-monte-carlo", "--n 2^30 --integrand nested-root"),
    "integral-1e6": integral("1e6"),
    # `atomic` is left out: at this size it takes seconds, and its sum is far off.
    "sum": Run(
        "04-reduction",
        "--n 2^30 --data uniform "
        + named("two-level", "shared-tree", "shuffle", *TUNED_SUMS, "cpu"),
    ),
    "sum-wide": Run("04-reduction", f"--n 2^30 --data wide {named(*TUNED_SUMS)}"),
    "sum-small": Run("04-reduction", "--n 2^20 --data uniform"),
    # The largest size at which CUB's reproducible sum is right.
    "sum-reproducible": Run(
        "04-reduction", f"--n 2^29 --data uniform {named(*TUNED_SUMS, 'cub-reproducible')}"
    ),
    "julia": julia(8192, 8192),
    "picture": WholeJob("05-julia", "picture 3840 2160"),
    "sort": sort("2^24", "u32", GPU_SORTS),
    **small_sorts(SMALL_SORTS),
    "managed": Run("07-unified-memory", "--n 2^26 --format integers --repeats 5"),
    "interop": Run("08-c-interop", "--n 2^24 --repeats 21"),
    "product": Run("09-tiling", "--n 4096"),
    **products(PRODUCT_SIDES),
    **{
        f"sort-{key}-{name}": sort(
            "2^26", key, GPU_SORTS if name == "uniform" else TUNED_SORTS, name, "--repeats 7"
        )
        for name in DISTRIBUTIONS
        for key in KEY_TYPES
    },
    "file": WholeJob("07-unified-memory", "file 50000000 --with-sort"),
}

# What else the write-ups show.
WRITE_UP_RUNS: dict[str, Run] = {
    **{f"main-{lesson[:2]}": MainRun(lesson, "") for lesson in LESSONS},
    "gauss3d": Run("03-monte-carlo", f"--n 2^30 --integrand gauss3d {named(*METHODS)}"),
    **{
        f"error-{error}": Run("03-monte-carlo", f"--error {error} {named(*METHODS, 'library')}")
        for error in ERRORS
    },
    "sort-core": sort("2^16", "u32", []),
    "sort-small": sort("2^20", "u32", ["recursive", *GPU_SORTS, "std-sort"], more="--launch-costs"),
    "interop-small": Run("08-c-interop", "--n 2^10"),
}

# The sweeps' other sizes: one that is small, and primes, which no block or vector width divides.
SIZES = ["1000", "100003", "10000019"]
SWEEP_RUNS: dict[str, Run] = {
    **{f"add-{n}": Run("01-vector-add", f"--n {n} {named('vectorized', 'thrust')}") for n in SIZES},
    **{f"uniform-{n}": Run("02-curand", f"--n {n} --distribution uniform") for n in SIZES},
    **{f"integral-{n}": integral(n) for n in SIZES},
    **{
        f"sum-{n}": Run("04-reduction", f"--n {n} {named(*TUNED_SUMS, 'cub-reproducible')}")
        for n in SIZES
    },
    **{f"interop-{n}": Run("08-c-interop", f"--n {n} {named(*TUNED_INTEROP)}") for n in SIZES[1:]},
    **small_sorts(MORE_SORTS),
    **products(["256", "2048"]),
    "julia-64": julia(64, 64, "tiles", "unrolled"),
    "julia-1021": julia(1021, 769, "tiles", "unrolled"),
    "julia-1920": julia(1920, 1080, "tiles", "unrolled"),
    "picture-320": WholeJob("05-julia", "picture 320 200"),
    "picture-1021": WholeJob("05-julia", "picture 1021 769"),
    "file-1000": WholeJob("07-unified-memory", "file 1000"),
    "file-5000011": WholeJob("07-unified-memory", "file 5000011"),
}

# Steps that the runs above time only at sizes too large for the emulator.
SMALL_RUNS: dict[str, Run] = {
    "add-small": Run("01-vector-add", "--n 2^23"),
    "integral-small": Run("03-monte-carlo", "--n 2^24"),
    "julia-small": julia(1024, 768),
    "managed-small": Run("07-unified-memory", "--n 2^20"),
    "interop-medium": Run("08-c-interop", "--n 2^22"),
    "product-small": Run("09-tiling", "--n 512"),
}

RUNS = {**TARGET_RUNS, **WRITE_UP_RUNS, **SWEEP_RUNS, **SMALL_RUNS}

# The emulator's estimates are held against these, which together have every step.
ESTIMATED_RUNS = [
    *SMALL_RUNS,
    *"add-10000019 uniform-10000019 integral-10000019 sum-small sum-10000019 julia-1021".split(),
    *"sort-core sort-u32-1e6 interop-100003 interop-10000019 product-256 product-1024".split(),
]


@dataclass(frozen=True)
class Sweep:
    """One curve: a step against the fastest of some baselines, over runs of several sizes."""

    runs: list[str]
    step: str
    baselines: list[str]
    remark: str = ""

    @property
    def lesson(self) -> str:
        return RUNS[self.runs[0]].lesson

    @property
    def label(self) -> str:
        baseline = self.baselines[0] if len(self.baselines) == 1 else "the fastest baseline"
        return f"{self.step} against {baseline}{self.remark}"


def sizes_of(run: str) -> list[str]:
    return [*(f"{run}-{n}" for n in SIZES), run]


def sort_sizes(key: str) -> list[str]:
    return [f"sort-{key}-{size}" for size in [*SMALL_SORTS, *MORE_SORTS, "uniform"]]


INTEGRAL_SIZES = [*sizes_of("integral"), "integral-1e6"]
SUM_SIZES = [*sizes_of("sum"), "sum-small"]
INTEROP_SIZES = ["interop-small", "interop-100003", "interop-10000019", "interop"]
PRODUCT_SIZES = [run for run in RUNS if run.startswith("product")]

SWEEPS = [
    Sweep(sizes_of("add"), "vectorized", ["thrust"]),
    Sweep(sizes_of("uniform"), "stateless", GENERATORS),
    *(Sweep(INTEGRAL_SIZES, method, ["library"]) for method in METHODS),
    Sweep(SUM_SIZES, "single-pass", ["cub"]),
    Sweep(
        [*(run for run in SUM_SIZES if run != "sum"), "sum-reproducible"],
        "exact",
        ["cub-reproducible"],
    ),
    Sweep(SUM_SIZES, "exact", ["cub"]),
    Sweep(["julia-64", "julia-1021", "julia-1920", "julia"], "unrolled", ["tiles"]),
    Sweep(["picture-320", "picture-1021", "picture"], "picture", ["opencv"]),
    *(
        Sweep(sort_sizes(key), "multi-pivot", [baseline], f", {key}")
        for baseline in ["cub-merge", "cub-radix"]
        for key in KEY_TYPES
    ),
    Sweep(["file-1000", "file-5000011", "file"], "prefetch", ["polars"], ", file to file"),
    Sweep(INTEROP_SIZES, "fused", ["cpu-fused"]),
    Sweep(INTEROP_SIZES, "fused", ["cublas"]),
    Sweep(INTEROP_SIZES, "resident", ["cublas"]),
    Sweep(PRODUCT_SIZES, "double-buffered", ["cublas"]),
    Sweep(PRODUCT_SIZES, "mma", ["cublas-half"]),
]
