import shutil
import sys
from pathlib import Path

import pytest
import redraw
from blocks import Blocks
from redraw import regenerated

from cudalab.bench.recorded import Results

RECORDS = Path(__file__).parents[1] / "cudalab/tests/data"
SOURCE = """\
int main() {
  // excerpt: loop
  for (;;) {
    work();
  }
  // end excerpt
  /* excerpt: loop-end */
  done();
  /* end excerpt */
}
"""


def blocks_for(folder, file, text):
    (folder / file).parent.mkdir(exist_ok=True)
    (folder / file).write_text(text)
    return Blocks(None, folder / "README.md")


def test_an_excerpt_is_the_code_between_its_anchors(tmp_path):
    blocks = blocks_for(tmp_path, "main.cu", SOURCE)
    assert blocks.excerpt("main.cu", "loop") == "```cpp\nfor (;;) {\n  work();\n}\n```"
    assert blocks.excerpt("main.cu", "loop-end") == "```cpp\ndone();\n```"


@pytest.mark.parametrize(
    "source",
    ["int loop;\n", SOURCE * 2, "// excerpt: loop\n", SOURCE.replace("// end excerpt", "")],
    ids=["missing", "repeated", "never ended", "ended by the next"],
)
def test_a_faulty_anchor_is_an_error(tmp_path, source):
    with pytest.raises(LookupError):
        blocks_for(tmp_path, "main.cu", source).excerpt("main.cu", "loop")


def test_the_table_of_traps_holds_each_whole_symptom_and_checks_the_quoted_line(tmp_path):
    notes = "# Traps\n\n## no-or\n\n- **Symptom:** `a | b` is\n  wrong\n- **Line:** `a & b;`\n"
    blocks = blocks_for(tmp_path, "traps/README.md", notes)
    (tmp_path / "traps/no_or.cu").write_text("c = a & b;\n")
    assert blocks.traps().endswith("| [`no-or`](traps/no_or.cu) | `a \\| b` is wrong |")
    (tmp_path / "traps/no_or.cu").write_text("c = a | b;\n")
    with pytest.raises(LookupError, match="lacks the line"):
        blocks.traps()


def redrawn(folder, text, results="first_release.json"):
    page = folder / "04-reduction/README.md"
    page.parent.mkdir(exist_ok=True)
    page.write_text(text)
    return regenerated(page, Results(RECORDS / results))


def test_figures_are_filled_inside_a_sentence_but_not_in_quoted_syntax(tmp_path):
    text = "Takes <!-- ms sum cub -->{}<!-- end -->, or <!-- ms sum new -->{}<!-- end -->.\n"
    text += "Write `<!-- ms RUN STEP --><!-- end -->`.\n"
    filled = text.format("0.934 ms", "not recorded")
    assert redrawn(tmp_path, text.format("stale", "")) == filled
    assert redrawn(tmp_path, filled) == filled


@pytest.mark.parametrize("block", ["output", "table sum", 'profile "lanes active"', "launch_costs"])
def test_a_block_with_no_results_says_so(tmp_path, block):
    assert "Not recorded" in redrawn(tmp_path, f"<!-- {block} -->\n<!-- end -->\n", "none.json")


@pytest.mark.parametrize("block", ["table summ", "tabel sum", "table", "profile lanes"])
def test_a_misspelt_block_is_an_error(tmp_path, block):
    with pytest.raises(SystemExit, match="cannot fill"):
        redrawn(tmp_path, f"<!-- {block} -->\n<!-- end -->\n")


@pytest.fixture
def first_release(tmp_path, monkeypatch):
    """Has redraw.py work on a copy of the course, with the first release's results."""
    root = tmp_path / "course"
    shutil.copytree(redraw.ROOT, root, ignore=shutil.ignore_patterns("build", ".*"))
    for suffix in "json", "csv":
        shutil.copy(RECORDS / f"first_release.{suffix}", root / f"docs/results/h200.{suffix}")
    monkeypatch.setattr(redraw, "ROOT", root)
    monkeypatch.setattr(redraw, "RESULTS", root / "docs/results")
    monkeypatch.setattr(sys, "argv", ["redraw.py"])
    monkeypatch.setattr(redraw, "SHOWN_CARD", root / "docs/results/shown-card")
    redraw.SHOWN_CARD.write_text("h200\n")
    return root


def test_the_first_releases_profiles_load_whole(first_release):
    redraw.main()
    for row in (RECORDS / "first_release.csv").read_text().splitlines()[1:]:
        lesson, kernel = row.split(",")[:2]
        pages = (first_release / lesson).glob("*.md")
        assert any(f"\n| `{kernel}` |" in page.read_text() for page in pages)
    page = (first_release / "03-monte-carlo/README.md").read_text()
    assert "| `fused` | 0 | 63 | not recorded | not recorded | 161 |" in page


def test_a_failure_changes_no_page(first_release):
    (first_release / "04-reduction/traps/zz.md").write_text("<!-- tabel -->\n<!-- end -->\n")
    before = {page: page.read_bytes() for page in first_release.rglob("*.md")}
    with pytest.raises(SystemExit, match="cannot fill"):
        redraw.main()
    assert {page: page.read_bytes() for page in before} == before
