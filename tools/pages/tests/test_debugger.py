"""Uses the page of ./lab debug as a learner does, and reads only what it shows."""

import math
import os
import random
import re
import subprocess

import pytest

from cudalab.pages import write_page
from cudalab.project import ROOT

PROGRAM = ROOT / "build/cpu/emulator/tests/record/kernels-debug"
SOURCE = (ROOT / "tools/emulator/tests/record/kernels.cu").read_text().splitlines()


def line_of(text):
    (number,) = [i for i, line in enumerate(SOURCE, 1) if text in line]
    return number


class Debugger:
    def __init__(self, page):
        self.page = page

    def press(self, keys):
        for key in keys.split():
            self.page.keyboard.press({">": "ArrowRight", "<": "ArrowLeft"}.get(key, key))

    def run_to(self, text):
        self.page.click(f'.line[data-line="{line_of(text)}"]')

    def text(self, selector):
        return self.page.inner_text(selector)

    @property
    def line(self):
        return int(self.page.get_attribute(".line[data-now]", "data-line"))

    def cells(self, name, kind="variable", nth=0):
        return self.page.locator(f'#lanes tr.{kind}[data-name="{name}"]').nth(nth).locator("td")

    def row(self, name):
        return self.cells(name).all_inner_texts()

    def accesses(self, array, kind, nth=0):
        """Each lane's index and value."""
        return [
            tuple(text.split())
            for text in self.cells(f"{array}[…]", kind, nth).all_inner_texts()
            if text
        ]

    def grid(self, name, selector="td"):
        return self.page.locator(f'.grid[data-name="{name}"] {selector}')

    def active_lanes(self):
        return [
            int(text)
            for text in self.page.locator("#lanes thead td:not(.inactive)").all_inner_texts()
        ]

    def warps(self):
        return [
            text.split(maxsplit=1)[1].strip()
            for text in self.page.locator("#warps button").all_inner_texts()
        ]

    def stack(self):
        return self.page.locator("#stack code").all_inner_texts()


@pytest.fixture
def debug(open_page, tmp_path):
    def start(arguments, selection=""):
        record, page = tmp_path / "record", tmp_path / "page.html"
        environment = os.environ | {"LAB_RECORD": str(record), "LAB_RECORD_SELECTION": selection}
        subprocess.run([PROGRAM, *arguments.split()], env=environment, capture_output=True)
        write_page(page, "debugger", "</title><script>alert(1)</script>", record.read_bytes())
        return Debugger(open_page(page))

    return start


def test_an_off_by_one_shows_as_a_cell_that_is_never_added(debug):
    page = debug("reduce")
    page.run_to("sums[blockIdx.x] = partial[0]")
    page.press(">")
    left, right = map(int, page.grid("partial").all_inner_texts()[:2])
    assert page.accesses("sums", "store") == [("[0]", str(left))]
    assert left + right == sum(i % 97 for i in range(128))
    page.grid("partial").nth(0).click()
    assert (page.line, page.row("half")) == (line_of("partial[t] +="), ["2"])
    assert page.active_lanes() == [0, 1]


def test_a_swapped_index_shows_as_a_row_that_is_written_to_a_column(debug):
    page = debug("multiply")
    page.run_to("b_tile[x][y] =")
    assert [index for index, _ in page.accesses("b", "load")[:3]] == ["[0]", "[1]", "[2]"]
    assert page.accesses("b_tile", "store")[:3] == [
        ("[0][0]", "50"),
        ("[1][0]", "51"),
        ("[2][0]", "52"),
    ]
    written = page.grid("b_tile", "td.store").evaluate_all(
        "cells => cells.map(cell => cell.cellIndex - 1)"
    )
    assert written == [0, 1] * 16
    assert "reads b[0] … b[47]" in page.text("#requests")
    assert page.page.locator("#requests .sector").count() == 6  # b starts within a sector


def test_a_forgotten_rescale_shows_as_a_sum_that_stays_when_the_largest_grows(debug):
    page = debug("softmax")
    page.run_to("largest = fmaxf")
    page.run_to("largest = fmaxf")
    assert page.row("largest")[:3] == ["1", "5", "9"]
    assert "changed" in page.cells("largest").first.get_attribute("class")
    assert page.row("sum") == ["1"]
    page.press(">")
    assert float(page.row("sum")[0]) == 2 > 1 + math.exp(-1)


def test_stepping_back_shows_what_stepping_on_showed(debug):
    page = debug("multiply")
    views = []
    for _ in range(16):
        views.append(page.page.inner_html("#lanes") + page.text("#grids") + page.text("#warps"))
        page.press(">")
    for view in reversed(views):
        page.press("<")
        assert page.page.inner_html("#lanes") + page.text("#grids") + page.text("#warps") == view
    page.press("<")
    assert "no earlier step" in page.text("#status")


def test_barriers_and_the_other_warps(debug):
    page = debug("reduce")
    barrier = line_of("partial[t] = x[") + 1
    page.press("b")
    assert page.warps() == [f"waits: {barrier}", *["not begun"] * 3]
    page.page.click("#warps button >> nth=2")
    assert page.warps() == [*[f"waits: {barrier}"] * 3, "not begun"]
    assert page.row("t")[:2] == ["64", "65"]
    page.press("b b B")
    assert page.row("half") == ["64"]
    page.press("W End")
    assert page.warps()[1] == "ended"


def test_calls_are_a_stack_and_lanes_leave_a_loop(debug):
    page = debug("collatz")
    page.press("g")
    page.page.keyboard.type(f"{line_of('return even / 2')}\n")
    assert page.stack() == ["collatz", "next_term", "halve"]
    assert page.active_lanes() == list(range(1, 32, 2))
    assert page.row("even")[1:4] == ["2", "·", "4"]
    page.page.click("#stack button >> nth=0")
    assert (page.line, page.row("length")) == (line_of("term = next_term"), ["0"])
    page.press("o")
    assert (page.stack(), page.row("term")[:4]) == (["collatz"], ["1", "1", "10", "2"])
    page.press("End")
    assert page.row("length")[:7] == ["0", "1", "7", "2", "5", "8", "16"]


def test_following_a_lane_passes_over_the_steps_that_it_sits_out(debug):
    page = debug("collatz")
    page.page.click("#lanes thead td >> nth=0")
    page.press("> > > >")
    assert page.line == line_of("lengths[threadIdx.x] =")


def test_values_have_their_types_and_the_source_stays_text(debug):
    page = debug("types")
    page.press("n")
    assert (page.line, page.row("root")[5:8]) == (line_of("sqrtf("), ["0", "NaN", "NaN"])
    assert page.page.locator("#lanes tr.variable code").all_inner_texts()[:2] == ["t", "root"]
    assert page.row("small") == ["1.5"]
    assert page.row("large")[1] == str(-(2**40) - 1)
    assert page.row("colour")[:2] == ["red", "green"]
    assert page.row("own.charge") == ["-2"]
    assert page.row("mine")[3] == "&out[3]"
    assert page.row("sometimes")[:3] == ["6", "24", "·"]
    assert page.row("third")[0] == "0.3333"
    page.press("d")
    assert page.row("third")[0] == repr(1 / 3)

    page.page.click('tr[data-name="row"] th')
    assert page.row("row[1]")[:3] == ["0.5", "7.5", "0.5"]
    page.cells("row[1]").nth(1).click()
    assert (page.stack(), page.row("target")) == (["types", "bump"], ["&row[1]"])
    page.press("u")
    assert page.line == line_of("sqrtf(")

    assert "</script><img src=x" in page.text("#source") and page.page.locator("img").count() == 0
    assert page.page.title() == "</title><script>alert(1)</script>"


def test_memory_that_is_divided_between_types_shows_each_where_it_is_used(debug):
    page = debug("carve")
    page.press("End")
    primes = [3, 5, 7, 11, 13, 17, 19, 23]
    assert page.grid("((int*)bytes)").all_inner_texts() == [str(prime) for prime in primes]
    assert page.grid("((double*)bytes)").all_inner_texts() == [str(prime / 2) for prime in primes]
    assert page.row("weights") == ["&((double*)bytes)[4]"]
    assert "lambda" in page.text('tr[data-name="halved"] th')


def test_recursion_has_a_frame_for_each_call(debug):
    page = debug("types")
    page.run_to("n * factorial")
    while len(page.stack()) < 4:
        page.press(">")
    assert page.row("n")[:2] == ["1", "2"]
    page.page.click("#stack button >> nth=1")
    assert page.row("n")[:2] == ["3", "4"]


def test_a_cell_can_be_chosen_with_the_keyboard(debug):
    page = debug("copy")
    page.press("End")
    page.grid("staged", "table").focus()
    page.press("ArrowDown > Enter")
    assert page.text("#status") == "staged[17] was written here, by thread 17."


@pytest.mark.parametrize(("name", "passes", "block"), [("race", 4, 613), ("long-race", 40_000, 1)])
def test_it_opens_on_the_pass_that_races_and_marks_the_other_access(debug, name, passes, block):
    page = debug(f"{name} {passes}")
    assert f"block {block}" in page.text("#top") and "data race" in page.text("#report")
    assert ("left out" in page.text("#top")) == (passes > 4)
    lines = {page.line}
    assert page.row("pass") == [str(passes // 2)]
    cell = page.text("#lanes td.faulty small")
    assert page.grid("ring", "td.faulty").count() == 1
    page.page.click("text=Go to the other access")
    assert lines | {page.line} == {line_of("ring[t] ="), line_of("value = ring[")}
    assert (page.row("pass"), page.text("#lanes td.faulty small")) == ([str(passes // 2)], cell)


def test_it_opens_on_a_bad_access_and_on_an_unset_value(debug):
    page = debug("overrun")
    assert page.text("#lanes td.faulty").split() == ["[65536]", "✕"]
    page = debug("unset")
    assert page.accesses("from", "load")[0] == ("[51200]", "?")
    page = debug("unset", "kernel=fill")
    assert "--kernel add_one --launch 1 --block 200" in page.text("#report")


def test_a_long_kernel_keeps_true_values_on_both_sides_of_what_it_leaves_out(debug, tmp_path):
    passes = 100_000
    page = debug(f"churn {passes}")
    kept, left_out = (
        int(number.replace(",", ""))
        for number in re.findall(r"([\d,]+) (?:steps|more)", page.text("#top"))
    )
    assert 98_000 <= kept <= 100_000 and kept + left_out > 2 * 4 * passes
    assert (tmp_path / "page.html").stat().st_size < 20e6

    states = [9]  # of thread 3
    for _ in range(passes):
        states.append(((states[-1] ^ states[-1] >> 7) * 1664525 + 1013904223) % 2**32)
    page.press("n")
    assert page.row("pass") == [str(passes // 2)]
    slider = page.page.locator("[type=range]")
    for position in random.Random(1).sample(range(20, int(slider.get_attribute("max")) - 20), 8):
        slider.fill(str(position))
        page.run_to("state = (state")
        done = int(page.row("pass")[0])
        warp = int(re.search(r"Warp (\d)", page.text("#caption"))[1])
        assert (warp, page.row("state")[3]) == (0, str(states[done + 1]))
    page.press("End")
    assert set(page.grid("last").all_inner_texts()[:32]) == {str(passes // 4)}
