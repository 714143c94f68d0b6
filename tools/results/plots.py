"""The plots in docs/pictures, from the recorded reports."""

from __future__ import annotations

import io
import math
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from blocks import has_sweep
from estimates import comparisons, recorded_cards

from cudalab.bench.recorded import Results
from cudalab.bench.runs import INTEGRAL_SIZES, METHODS, SWEEPS
from cudalab.project import ROOT

FOLDER = ROOT / "docs/pictures"
OURS, BASELINES = "#2a7ab9", "#9a9a9a"

# The lessons whose ratios change with size in a way that is worth a picture.
SWEPT = ["06-quicksort-cdp", "08-c-interop"]

# The files that have been drawn, for the caller to write once all has gone well. None deletes one.
drawn: dict[Path, bytes | None] = {}


def save(name: str) -> None:
    plt.savefig(png := io.BytesIO(), format="png", dpi=100, bbox_inches="tight")
    plt.close()
    drawn[FOLDER / f"{name}.png"] = png.getvalue()


def save_notice(name: str, results: Results) -> None:
    """Takes the place of a plot that has no data, so that no other card's plot stays there."""
    plt.figure(figsize=(7.5, 0.6)).text(0, 0.5, f"Not recorded on an {results.device}.")
    save(name)


def plot_sweeps(results: Results, lesson: str) -> None:
    name = f"{lesson[:2]}-sweep"
    curves = {sweep.label: results.curve(sweep) for sweep in SWEEPS if sweep.lesson == lesson}
    if not has_sweep(results, lesson):
        drawn[FOLDER / f"{name}.png"] = None
        return
    _, axes = plt.subplots(figsize=(7.5, 3.8))
    axes.axhline(1, color=BASELINES, linestyle="--", label="as fast as the baseline")
    for label, curve in curves.items():
        if curve:
            axes.plot([n for n, _ in curve], [speedup for _, speedup in curve], "o-", label=label)
    speedups = [1, *(speedup for curve in curves.values() for _, speedup in curve)]
    if max(speedups) > 10 * min(speedups):
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter("{x:g}")
    else:
        axes.set_ylim(0, 1.1 * max(speedups))
    axes.set(xscale="log", xlabel="size", ylabel="times as fast as the baseline")
    axes.set_title(f"{lesson} on an {results.device}", loc="left")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="upper center", bbox_to_anchor=(0.5, -0.17), ncols=2)
    save(name)


def plot_sampling(results: Results) -> None:
    runs = [run for run in INTEGRAL_SIZES if not math.isnan(results.value(run, "fused"))]
    runs.sort(key=lambda run: results.run_value(run, "n"))
    if len(runs) < 2:
        for name in ["03-convergence", "03-time-to-error", "03-overhead"]:
            save_notice(name, results)
        return

    def series(step: str, field: str) -> list[float]:
        return [abs(results.value(run, step, field)) for run in runs]

    _, axes = plt.subplots(figsize=(7.5, 4))
    for step in METHODS:
        (line,) = axes.loglog(series(step, "samples"), series(step, "standard_error"), label=step)
        axes.loglog(series(step, "samples"), series(step, "error"), ".", color=line.get_color())
    axes.set(xlabel="samples", ylabel="standard error (lines), true error (dots)")
    axes.legend(frameon=False)
    save("03-convergence")

    _, axes = plt.subplots(figsize=(7.5, 4))
    for step in [*METHODS, "library"]:
        axes.loglog(series(step, "standard_error"), series(step, "ms"), "o-", label=step)
    axes.set(xlabel="standard error reached", ylabel=f"ms on an {results.device}")
    axes.invert_xaxis()
    axes.legend(frameon=False)
    save("03-time-to-error")

    samples, times = np.array(series("fused", "samples")), np.array(series("fused", "ms"))
    slope, intercept = np.polyfit(samples, times, 1, w=1 / times)  # relative errors count alike
    _, axes = plt.subplots(figsize=(7.5, 3.5))
    axes.loglog(samples, times, "o", color=OURS, label=f"fused, on an {results.device}")
    smooth = np.geomspace(samples[0], samples[-1], 200)
    axes.loglog(
        smooth,
        intercept + slope * smooth,
        color=BASELINES,
        label=f"{1e3 * intercept:.0f} µs + {1e9 * slope:.2f} ps a sample",
    )
    axes.set(xlabel="samples", ylabel="ms")
    axes.legend(frameon=False)
    save("03-overhead")


def plot_points(rows: list[dict[str, str]]) -> None:
    _, panels = plt.subplots(1, 2, figsize=(7.5, 3.6))
    for axes, name, kind in zip(panels, ["philox", "sobol"], ["pseudo-random", "quasi-random"]):
        x, y = ([float(row[axis]) for row in rows if row["generator"] == name] for axis in "xy")
        axes.scatter(x, y, s=7, color=OURS)
        axes.set(title=f"{name}: {kind}", xticks=[], yticks=[], aspect=1)
    save("02-points")


def plot_estimates() -> None:
    cards = list(recorded_cards())
    _, panels = plt.subplots(1, len(cards), figsize=(4.6 * len(cards), 4.6), squeeze=False)
    ends = np.array([2, 30_000])
    for axes, card in zip(panels[0], cards):
        axes.fill_between(ends, 0.7 * ends, 1.3 * ends, color="#e4e4e4", label="within 30%")
        for (group, (estimated, measured)), mark in zip(comparisons(card).items(), "o^x"):
            points = [measured[name] for name in estimated], list(estimated.values())
            axes.loglog(*points, mark, markersize=4, label=group.replace("`", ""))
        axes.set(xlabel="measured (µs)", ylabel="estimated (µs)", title=card.upper(), aspect=1)
        axes.legend(frameon=False)
    save("estimates")


def draw_plots(results: Results) -> None:
    plot_estimates()
    for lesson in SWEPT:
        plot_sweeps(results, lesson)
    plot_sampling(results)
