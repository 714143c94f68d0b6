"""Regenerates the write-ups' excerpts, tables and plots from the sources and docs/results."""

from __future__ import annotations

import argparse
import re
import shlex
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))

from blocks import Blocks, Figures

from cudalab.bench.recorded import RESULTS, SHOWN_CARD, Results
from cudalab.files import replace_files
from cudalab.links import links_in
from cudalab.project import ROOT

BLOCK = re.compile(r"^<!-- (?!end )([^\n>]+) -->\n.*?^<!-- end -->$", re.M | re.S)
FIGURE = re.compile(r"(?<!`)<!-- (?!end )([^<>]+) -->[^<>\n]*<!-- end -->")


def regenerated(page: Path, results: Results) -> str:
    def fill(request: str, maker: object, gap: str) -> str:
        name, *arguments = shlex.split(request)
        try:
            return f"<!-- {request} -->{gap}{getattr(maker, name)(*arguments)}{gap}<!-- end -->"
        except (AttributeError, LookupError, OSError, TypeError, ValueError) as error:
            sys.exit(f"{page}: cannot fill '{request}': {error}")

    text = BLOCK.sub(lambda match: fill(match[1], Blocks(results, page), "\n"), page.read_text())
    return FIGURE.sub(lambda match: fill(match[1], Figures(results), ""), text)


def anchors(page: Path) -> list[str]:
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def dead_links(page: Path) -> list[str]:
    dead = []
    for link in links_in(page.read_text()):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            dead.append(link)
    return dead


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", default="", help="only this folder's pages")
    parser.add_argument(
        "--check", action="store_true", help="change nothing; fail if text is stale"
    )
    parser.add_argument("--plots", action="store_true", help="draw the plots too: needs matplotlib")
    parser.add_argument("--card", help="show this card's results from now on; implies --plots")
    options = parser.parse_args()
    if options.check and (options.plots or options.card):
        parser.error("--check changes nothing, so it cannot go with --plots or --card")
    card = options.card or SHOWN_CARD.read_text().strip()
    results = Results(RESULTS / f"{card}.json")
    if not results.reports:
        cards = ", ".join(sorted(path.stem for path in RESULTS.glob("*.json")))
        parser.error(f"there are no results for '{card}'; there are for: {cards}")
    pages = [*ROOT.glob("*.md"), *ROOT.glob("*/*.md"), *ROOT.glob("*/traps/*.md")]
    pages = [page for page in pages if page.is_relative_to(ROOT / options.folder)]
    if not pages:
        parser.error(f"there are no pages in {options.folder}")
    # Nothing is written until everything has been made.
    files: dict[Path, bytes | None] = {page: regenerated(page, results).encode() for page in pages}
    if options.plots or options.card:
        try:
            import plots
        except ModuleNotFoundError:
            parser.error("drawing the plots needs matplotlib: pip install matplotlib")
        plots.draw_plots(results)
        files.update({**plots.drawn, SHOWN_CARD: f"{card}\n".encode()})

    faults = []
    if options.check:
        stale = [page for page in pages if files[page] != page.read_text().encode()]
        faults += [f"{page} is stale: run tools/results/redraw.py" for page in stale]
    else:
        replace_files(files)
    faults += [f"{page} has a dead link: {link}" for page in pages for link in dead_links(page)]
    print("\n".join(faults) or "The write-ups are current.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
