"""What the page of ./lab profile shows. Its sentences and columns are those of the text."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from pathlib import Path

from cudalab.pages import write_page
from cudalab.profile import text
from cudalab.profile.advice import Counts, duration, number


def source_files(profile: Counts) -> dict[str, str]:
    """A file that has gone, or that `#line` made up, is left out."""
    paths = {line["file"] for kernel in profile["kernels"] for line in kernel["lines"]}
    return {
        path: Path(path).read_bytes().decode(errors="replace")
        for path in sorted(paths)
        if Path(path).is_file()
    }


def page_line(line: Counts, columns: Iterable[Callable[[Counts], float]]) -> Counts:
    values = (value(line) for value in columns)
    return {
        "file": line.get("file", ""),
        "line": line.get("line", 0),
        "source": line.get("source", ""),
        "share": line.get("time_share", 0),
        "cells": [number(value) if value else "" for value in values],
        "globalRequest": line.get("worst_global_request"),
        "sharedRequest": line.get("worst_shared_request"),
    }


def page_kernel(kernel: Counts, profile: Counts) -> Counts:
    columns = {
        " ".join(heading).strip(): value
        for heading, value in text.COLUMNS.items()
        if value(kernel) and heading != ("% of", "time")
    }
    kind, operations = text.main_arithmetic(kernel)
    time = kernel["estimated_us"]
    return {
        "name": kernel["name"],
        "launches": kernel["launches"],
        "microseconds": time,
        "time": "" if time is None else duration(time),
        "limit": kernel["limited_by"],
        "arithmetic": {"kind": kind, "operations": operations, "bytes": kernel["dram_bytes"]},
        "facts": " ".join(
            row.strip() for row in [*text.summary(kernel)[1:], *text.estimate(kernel, profile)]
        ),
        "advice": kernel["advice"],
        "headings": list(columns),
        "lines": [page_line(line, columns.values()) for line in kernel["lines"]],
        "total": page_line(kernel, columns.values()),
    }


def page_span(span: Counts) -> Counts:
    start, end = span["start_us"], span["end_us"]
    length = "no estimate" if span["kind"] == "library" else f"an estimated {duration(end - start)}"
    about = f"{length}, from {duration(start)}"
    named = {key: span[key] for key in ("name", "kind", "stream")}
    return {**named, "start": start, "end": end, "about": about}


def write_profile_page(path: Path, title: str, profile: Counts) -> None:
    """tools/pages/profile/profile.js gives the data's types."""
    has_times = all(kernel["estimated_us"] is not None for kernel in profile["kernels"])
    data = {
        "title": title,
        "card": profile["card_name"],
        "aboutEstimates": text.about_estimates(profile),
        "aboutCounts": text.CAVEAT,
        "bytesPerSecond": profile["roofline"]["dram_bytes_per_second"],
        "roofs": {
            kind: profile["roofline"][f"{kind}_operations_per_second"]
            for kind in ("double", "float", "tensor")
        },
        "kernels": [page_kernel(kernel, profile) for kernel in profile["kernels"]],
        "spans": [page_span(span) for span in profile["timeline"] if has_times],
        "spansLeftOut": profile["timeline_left_out"],
        "files": source_files(profile),
    }
    write_page(path, "profile", title, json.dumps(data).encode() + b"\n")
