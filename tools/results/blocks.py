"""The generated parts of the write-ups: `<!-- name arguments -->` calls the method `name`."""

from __future__ import annotations

import csv
import math
import os
import re
import textwrap
from collections.abc import Iterable, Sequence
from pathlib import Path

from estimates import accuracy_of, comparisons, recorded_cards, together
from profile_kernels import METRICS

from cudalab.bench.recorded import Report, Results
from cudalab.bench.runs import DISTRIBUTIONS, ERRORS, LESSONS, METHODS, RUNS, SWEEPS, TUNED_SORTS
from cudalab.bench.targets import TARGETS, Target
from cudalab.project import ROOT

LANGUAGES = {".c": "c", ".h": "c", ".sh": "sh", ".py": "python"}
EXCERPT = re.compile(r"^[ /*#]* excerpt: ([\w-]+)[ */]*\n(.*?)^[ /*#]* end excerpt", re.M | re.S)

MISSING = "not recorded"

# For the front page: what a lesson teaches, then its claims. A claim is a run, a step and a
# baseline, the baseline in words, and what was timed. A sixth item names the field of the times.
HEADLINES: list[tuple[str, list[tuple[str, ...]]]] = [
    (
        "threads, blocks, memory bandwidth",
        [("add", "vectorized", "thrust", "Thrust", "adding 2^28 pairs on the device")],
    ),
    (
        "parallel, repeatable random numbers",
        [("uniform", "stateless", "philox", "cuRAND's host API", "writing 2^30 uniforms")],
    ),
    (
        "integrals with error bars",
        [("integral", "fused", "library", "cuRAND inside CUB's reduce", "taking 2^30 samples")],
    ),
    (
        "shared memory, shuffles, an exact sum",
        [
            ("sum", "single-pass", "cub", "CUB's sum", "adding up 2^30 floats"),
            (
                "sum-reproducible",
                "exact",
                "cub-reproducible",
                "CUB's reproducible sum",
                "adding up 2^29",
            ),
        ],
    ),
    (
        "2-D grids and divergence",
        [("julia", "unrolled", "cpu", "the host's cores", "iterating 8192 × 8192 pixels")],
    ),
    (
        "kernels that launch kernels",
        [
            (
                "sort-u32-uniform",
                "multi-pivot",
                "cub-radix",
                "CUB's radix sort",
                "on 2^26 keys of 32 bits",
            ),
            ("sort-u64-uniform", "multi-pivot", "cub-radix", "the same", "on keys of 64 bits"),
        ],
    ),
    (
        "managed memory",
        [
            (
                "managed",
                "prefetch",
                "pinned",
                "a pinned copy",
                "moving 2^26 keys to the device",
                "to_device_ms",
            )
        ],
    ),
    (
        "CUDA behind a C interface",
        [
            (
                "interop",
                "fused",
                "cublas",
                "two calls of cuBLAS",
                "a saxpy and a dot product on the device",
            )
        ],
    ),
    (
        "reuse, the roofline, tensor cores",
        [
            ("product", "double-buffered", "cublas", "cuBLAS", "multiplying 4096 × 4096 floats"),
            ("product", "mma", "cublas-half", "the same", "in half precision"),
        ],
    ),
]


def markdown(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(
        "| " + " | ".join(row) + " |" for row in [heading, ["---"] * len(heading), *rows]
    )


def figure(value: float, unit: str = "") -> str:
    if math.isnan(value):
        return MISSING
    return (f"{value:.0f}" if value >= 99.95 else f"{value:#.3g}") + unit


def known(run: str) -> str:
    """A misspelt run is a fault in the page, unlike one that has not been recorded."""
    if run not in RUNS:
        raise LookupError(f"runs.py has no run named {run}")
    return run


def has_sweep(results: Results, lesson: str) -> bool:
    """Whether enough sizes were recorded to plot the lesson's speed against size."""
    return any(len(results.curve(sweep)) > 1 for sweep in SWEEPS if sweep.lesson == lesson)


class Figures:
    """Single figures, which stand inside a sentence."""

    def __init__(self, results: Results) -> None:
        self.results = results

    def card(self) -> str:
        return self.results.device

    def ms(self, run: str, step: str) -> str:
        return figure(self.results.value(known(run), step), " ms")

    def ratio(self, run: str, step: str, over: str, field: str = "ms") -> str:
        return figure(self.results.speedup(known(run), step, over, field=field), "×")

    def peak(self, run: str, step: str) -> str:
        share = self.results.value(known(run), step, "share_of_peak")
        return MISSING if math.isnan(share) else f"{share:.0%}"

    def field(self, run: str, step: str, field: str) -> str:
        return figure(abs(self.results.value(known(run), step, field)))


class Blocks:
    """Tables, listings and plots, which stand on lines of their own."""

    def __init__(self, results: Results, page: Path) -> None:
        self.folder = page.parent
        self.number = self.folder.name[:2]
        self.results = results

    def not_recorded(self, what: str) -> str:
        return f"*Not recorded yet: {what}. `./lab bench` records it on a GPU.*"

    def excerpt(self, file: str, name: str) -> str:
        """The lines between the comments `excerpt: NAME` and `end excerpt`."""
        found = [
            code
            for anchor, code in EXCERPT.findall((self.folder / file).read_text())
            if anchor == name
        ]
        if len(found) != 1:
            raise LookupError(f"{file} has {len(found)} excerpts named {name}")
        if " excerpt: " in found[0]:
            raise LookupError(f"{file}: the excerpt {name} has no end")
        code = textwrap.dedent(found[0]).strip("\n")
        return f"```{LANGUAGES.get(Path(file).suffix, 'cpp')}\n{code}\n```"

    def traps(self) -> str:
        """Each trap's symptom. The line that its notes quote must still be in its source."""
        rows = []
        for section in (self.folder / "traps/README.md").read_text().split("\n## ")[1:]:
            name = section.split()[0]
            items = dict(re.findall(r"^- \*\*(\w+):\*\* (.*(?:\n .*)*)", section, re.M))
            stem = f"traps/{name.replace('-', '_')}"
            (source,) = self.folder.glob(f"{stem}.*")
            code = "".join(file.read_text() for file in [source, *self.folder.glob(f"{stem}/*")])
            if items.get("Line", "").strip("`") not in code:
                raise LookupError(f"{source.name} lacks the line that traps/README.md quotes")
            cell = " ".join(items.get("Symptom", "").split()).replace("|", "\\|")
            rows.append([f"[`{name}`](traps/{source.name})", cell])
        return markdown([f"`./lab run {self.number} --trap`", "the symptom"], rows)

    def output(self) -> str:
        report = self.results.reports.get(f"main-{self.number}")
        if not report:
            return self.not_recorded("this program's output")
        return (
            f"On an {report['device']}:\n\n```console\n$ ./main\n{report['output'].rstrip()}\n```"
        )

    def table(self, run: str, *extra: str) -> str:
        def cells(step: Report) -> dict[str, str]:
            return {
                "step": f"`{step['name']}`" + (" (baseline)" if step["peer"] else ""),
                "ms": figure(step["ms"]),
                "G/s": figure(step["per_second"] / 1e9) if "per_second" in step else "",
                "of peak": f"{step['share_of_peak']:.0%}" if "share_of_peak" in step else "",
                "ratio": f"{figure(step['ratio'])} × `{step['against']}`"
                if "ratio" in step
                else "",
                **{
                    field.replace("_", " "): f"{abs(float(step[field])):.3g}"
                    if step.get(field) is not None
                    else ""
                    for field in extra
                },
            }

        rows = [cells(step) for step in self.results.timed_steps(known(run))]
        if not rows:
            return self.not_recorded("this table")
        heading = [name for name in rows[0] if any(row[name] for row in rows)]
        report = self.results.reports[run]
        arguments = re.sub(r" --step \S+| --json", "", " ".join(report["args"]))
        caption = f"`./lab run {report['lesson'][:2]} {arguments}` on an {report['device']}:"
        return (
            caption + "\n\n" + markdown(heading, ([row[name] for name in heading] for row in rows))
        )

    def sweep(self) -> str:
        picture = ROOT / f"docs/pictures/{self.number}-sweep.png"
        if not has_sweep(self.results, self.folder.name):
            return self.not_recorded("the plot of speed against size")
        link = os.path.relpath(picture, self.folder)
        return f"![Speed relative to the baseline, from small sizes to large]({link})"

    def profile(self, *columns: str) -> str:
        """A column that had not been measured when the file was written says so."""
        if unknown := [name for name in columns if name not in METRICS]:
            raise LookupError(f"profile_kernels.py has no metric named {unknown[0]}")
        path = self.results.path.with_suffix(".csv")
        lines = path.read_text(encoding="utf-8-sig").splitlines() if path.exists() else []
        rows = [row for row in csv.DictReader(lines) if row["lesson"] == self.folder.name]
        if not rows:
            return "*Not recorded yet: this profile. `profile_kernels.py` records it on a GPU.*"
        return markdown(
            ["kernel", *columns],
            (
                [f"`{row['kernel']}`", *(row.get(name) or MISSING for name in columns)]
                for row in rows
            ),
        )

    def time_to_error(self) -> str:
        def cell(run: str, name: str) -> str:
            steps = self.results.reports.get(run, {}).get("steps", [])
            if any(step["name"] == name and "skipped" in step for step in steps):
                return "not reached"
            return figure(self.results.value(run, name))

        rows = (
            [f"`{step}`", *(cell(f"error-{error}", step) for error in ERRORS)]
            for step in ["library", *METHODS]
        )
        return markdown([f"ms on an {self.results.device}", *(f"±{e}" for e in ERRORS)], rows)

    def distributions(self, key: str) -> str:
        rows = (
            [name, *(figure(self.results.value(f"sort-{key}-{name}", s)) for s in TUNED_SORTS)]
            for name in DISTRIBUTIONS
        )
        return markdown([f"2^26 {key} keys, ms", *(f"`{step}`" for step in TUNED_SORTS)], rows)

    def launch_costs(self) -> str:
        rows = [
            [field[5:-3].replace("_", " "), figure(ms or math.nan)]
            for field, ms in self.results.reports.get("sort-small", {}).items()
            if field.startswith("1000_")
        ]
        if not rows:
            return self.not_recorded("the cost of a launch")
        return markdown(["an empty kernel", "µs a launch"], rows)

    def iterative_gain(self) -> str:
        def gain(run: str, over: str) -> str:
            return figure(self.results.speedup(run, "iterative", over), " ×")

        sizes = {"2^20": "sort-small", "2^24": "sort", "2^26": "sort-u32-uniform"}
        gains = [gain(run, "parallel-partition") for run in sizes.values()]
        return markdown(
            ["`iterative` is faster than", *sizes],
            [
                ["`parallel-partition`", *gains],
                ["`recursive`", gain("sort-small", "recursive"), "", ""],
            ],
        )

    def picture_file(self) -> str:
        names = {
            "picture": "this lesson, from the first launch to the closed file",
            "opencv": "OpenCV, encoding alone",
        }
        rows = (
            [
                name,
                figure(self.results.value("picture", step)),
                figure(self.results.value("picture", step, "file_bytes") / 1e6),
            ]
            for step, name in names.items()
        )
        return markdown([f"3840 × 2160 on an {self.results.device}", "ms", "MB"], rows)

    def file_sort(self) -> str:
        report = self.results.reports.get("file")
        if not report:
            return self.not_recorded("the time from file to file")
        names = {"prefetch": "this lesson", "polars": "Polars", "sort -n": "`sort -n`"}
        rows = (
            [
                name,
                figure(self.results.value("file", step) / 1e3),
                figure(self.results.value("file", step, "resident_bytes") / 1e9),
            ]
            for step, name in names.items()
        )
        size = f"{report['n']:,} lines, {report['file_bytes'] / 1e9:.1f} GB"
        return markdown([size, "seconds", "host GB"], rows)

    def targets(self) -> str:
        """On every recorded card. In a lesson's page, only that lesson's."""

        def cell(target: Target, results: Results) -> str:
            holds = target.holds(results)
            if holds is None:
                return MISSING
            return f"{target.measure(results):.4g}" + ("" if holds else " (**missed**)")

        others = sorted(set(self.results.path.parent.glob("*.json")) - {self.results.path})
        cards = [self.results, *map(Results, others)]
        rows = (
            [target.lesson, target.what, target.demand, *(cell(target, card) for card in cards)]
            for target in TARGETS
            if self.folder.name not in LESSONS or target.lesson == self.number
        )
        return markdown(["lesson", "what", "target", *(card.device for card in cards)], rows)

    def estimate_accuracy(self) -> str:
        rows = []
        for card in recorded_cards():
            groups = comparisons(card)
            for group, times in (groups | {"**all**": together(groups)}).items():
                found = accuracy_of(*times)
                in_order = f"{round(found.rivals * found.rivals_in_order)} of {found.rivals}"
                shares = (f"{share:.0%}" for share in (found.median_error, found.within_30_percent))
                rows.append([card.upper(), group, str(found.kernels), *shares, in_order])
        heading = ["card", "kernels", "count", "median error", "within 30%", "rivals in order"]
        return markdown(heading, rows)

    def worst_ratios(self) -> str:
        rows = []
        for sweep in SWEEPS:
            curve = self.results.curve(sweep)
            cells = [MISSING, ""]
            if curve:
                n, speedup = min(curve, key=lambda point: point[1])
                cells = [figure(speedup), f"{n:,}"]
            rows.append(
                [sweep.lesson[:2], sweep.label, *cells, f"{len(curve)} of {len(sweep.runs)}"]
            )
        return markdown(["lesson", "what", "worst ratio", "at size", "sizes recorded"], rows)

    def headlines(self) -> str:
        def claim(run: str, step: str, over: str, name: str, timed: str, field: str = "ms") -> str:
            speedup = self.results.speedup(known(run), step, over, field=field)
            if math.isnan(speedup):
                return f"`{step}` against {name}, {timed}: {MISSING}"
            return f"`{step}`: {figure(speedup)} × {name}, {timed}"

        rows = (
            [f"[{lesson}]({lesson}/README.md)", idea, "<br>".join(claim(*each) for each in claims)]
            for lesson, (idea, claims) in zip(LESSONS, HEADLINES)
        )
        return markdown(["lesson", "teaches", f"speed on an {self.results.device}"], rows)
