"""The page of ./lab profile, held against the JSON of the same run."""

import json
import math
import subprocess
from pathlib import Path

import pytest

from cudalab.pages import write_page
from cudalab.profile_page import write_profile_page
from cudalab.project import ROOT

SOURCE = Path(__file__).with_name("streams.cu")


def lab_profile(*words):
    command = [ROOT / "lab", "profile", SOURCE, *words]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    file = tmp_path_factory.mktemp("profile") / "page.html"
    write_page(file, "profile", "an earlier page", b"")
    done = lab_profile("--json", "--html", file)
    assert done.returncode == 0 and f"the page is {file}" in done.stderr
    return file, json.loads(done.stdout)


@pytest.fixture
def page(run, open_page):
    return open_page(run[0])


@pytest.fixture
def profile(run):
    return json.loads(json.dumps(run[1]))


def row_of(page, text):
    """What a line's row holds, under each heading."""
    headings = page.locator("#source thead th").all_text_contents()
    cells = page.locator("#source tr.counted", has_text=text).locator("td").all_text_contents()
    return dict(zip(headings, cells))


def test_a_file_that_is_not_a_page_is_left_alone(tmp_path):
    mine = tmp_path / "mine.html"
    mine.write_text("<p>Mine")
    done = lab_profile("--html", mine)
    assert (done.returncode, done.stdout, mine.read_text()) == (2, "", "<p>Mine")


def test_lines_have_their_counts_and_drawings_and_stay_text(page, profile):
    assert f"estimates for the {profile['card_name']}" in page.inner_text("header")
    page.click("#kernels >> text=transpose_directly")
    row = row_of(page, "to[x * side + y]")
    assert (row["global requests"], row["sectors /request"]) == ("4,096", "18")
    share = max(line["time_share"] for line in profile["kernels"][0]["lines"])
    assert row["share of the estimated time"] == f"{share:.0%}"
    assert page.locator(".sector:visible").count() == 32
    assert "</script><img src=x" in page.inner_text("#source") and not page.locator("img").count()

    page.click("#timeline >> text=transpose_in_tiles")
    assert row_of(page, "= tile[threadIdx.x]")["bank conflicts"] == f"{2048 * 31:,}"
    assert "32 words from one bank" in page.inner_text("#source")
    assert profile["kernels"][1]["advice"] == page.locator(".advice").all_text_contents()
    page.locator("tr.counted", has_text="= from[").locator("button").click()
    assert "1 word from one bank" in page.inner_text("#source")


def test_the_roofline_puts_each_kernel_where_its_axes_say(page, profile):
    def place(selector, attribute, text=None):
        return float(
            page.locator(f"#roofline {selector}")
            .get_by_text(text, exact=True)
            .get_attribute(attribute)
        )

    x_of_1, x_of_10 = (place(":not(g) > .middle", "x", text) for text in ("1", "10"))
    y_of_1, y_of_10 = (place(".end", "y", text) for text in ("1 T", "10 T"))
    for number in 3, 4:
        kernel = profile["kernels"][number - 1]
        operations = kernel["float_operations"]
        dot = page.locator(f"g[data-kernel='{number}'] .dot")
        x, y = (float(dot.get_attribute(axis)) for axis in ("cx", "cy"))
        assert (x - x_of_1) / (x_of_10 - x_of_1) == pytest.approx(
            math.log10(operations / kernel["dram_bytes"])
        )
        assert (y - y_of_1) / (y_of_10 - y_of_1) == pytest.approx(
            math.log10(operations / kernel["estimated_us"] / 1e6)
        )
    assert "no floating-point arithmetic: 1, 2." in page.inner_text("#roofline")
    page.click("#roofline g[data-kernel='3'] text")
    assert page.inner_text("#source h2").startswith("iterate<float>")


def test_the_timeline_draws_each_operation_in_its_stream_to_scale(page, profile):
    end = max(span["end_us"] for span in profile["timeline"])
    for zoom in "0", "2":
        page.fill("#timeline input", zoom)
        for name in "stream 1", "stream 2", "the default stream":
            stream = page.locator(".stream", has_text=name)
            track = stream.locator(".track").bounding_box()
            bars = [bar.bounding_box() for bar in stream.locator("button").all()]
            spans = [span for span in profile["timeline"] if span["stream"] == name]
            drawn = [bar["x"] - track["x"] + edge for bar in bars for edge in (0, bar["width"])]
            times = [span[key] for span in spans for key in ("start_us", "end_us")]
            assert drawn == pytest.approx([time / end * track["width"] for time in times], abs=1)
    assert track["width"] > 4000
    page.focus("#timeline button >> nth=0")
    assert "cudaMemcpyAsync, in stream 1: an estimated" in page.inner_text("#timeline p")


def test_unusual_profiles_still_give_a_page(profile, open_page, tmp_path):
    def shown():
        write_profile_page(tmp_path / "page.html", "<b>title", profile)
        return open_page(tmp_path / "page.html")

    first, *_, last = profile["kernels"]
    last["dram_bytes"] = 0
    profile["kernels"].append(last)
    for line in first["lines"]:
        line["file"] = "gone.cu"
    profile["timeline"] = [span | {"stream": "a graph"} for span in profile["timeline"]]
    profile["timeline_left_out"] = 7
    page = shown()
    assert "nothing moves to or from DRAM" in page.inner_text("#roofline")
    assert len({badge.get_attribute("cx") for badge in page.locator(".badge").all()}) == 3
    assert page.locator(".stream", has_text="a graph").locator(".track").count() == 2
    assert "the last 7 operations" in page.inner_text("#timeline")
    page.click("#kernels button >> nth=0")
    assert row_of(page, "to[x * side + y]")["line"] == "6"

    for kernel in profile["kernels"]:  # as with -G
        kernel |= {"estimated_us": None, "limited_by": None, "advice": []}
    page = shown()
    assert "built with -G" in page.inner_text("#source")
    assert not page.locator("#timeline, circle").count()

    profile["kernels"] = []
    page = shown()
    assert page.inner_text("h1") == "<b>title" and "launched no kernel" in page.inner_text("body")
