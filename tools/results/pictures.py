"""pictures.py build/gpu/bin: draws the pictures that come from the lessons' own programs."""

import csv
import subprocess
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))

from cudalab.files import replace_files
from cudalab.project import ROOT

FOLDER = ROOT / "docs/pictures"
TILE = "--width 420 --height 280"
GALLERY = {
    "julia": "--width 900 --height 450 --zoom 1.65 --max-iter 1500",
    "rabbit": f"{TILE} --c -0.123,0.745 --zoom 1.25 --palette moss",
    "spirals": f"{TILE} --c 0.285,0.01 --zoom 1.3 --palette fire --max-iter 500",
    "deep": f"{TILE} --center -0.52750311864353,0.07591217835229 --zoom 1e10 --max-iter 3000",
}


def draw_gallery(programs: Path) -> None:
    for name, view in GALLERY.items():
        flags = f"{view} --samples 3 --output {name}.png"
        subprocess.run([programs / "05-julia", *flags.split()], cwd=FOLDER, check=True)


def draw_points(programs: Path) -> None:
    from plots import drawn, plot_points  # only this needs matplotlib

    command = [str(programs / "02-curand"), "--n", "0", "--points", "-"]
    plot_points(list(csv.DictReader(subprocess.check_output(command, text=True).splitlines())))
    replace_files(drawn)


if __name__ == "__main__":
    draw_gallery(Path(sys.argv[1]).resolve())
    draw_points(Path(sys.argv[1]).resolve())
