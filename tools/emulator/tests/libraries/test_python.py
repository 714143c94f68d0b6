"""A kernel can be called from Python, as the manual shows, and is checked there too."""

import os
import subprocess
import sys
from pathlib import Path

EXAMPLE = Path(__file__).parent / "python"


def run_example(folder, source):
    (folder / "scale.cu").write_text(source)
    options = ["-shared", "-Xcompiler", "-fPIC", "scale.cu", "-o", "libscale.so"]
    subprocess.run([os.environ["NVCC_EMU"], *options], cwd=folder, check=True)
    script = [sys.executable, EXAMPLE / "scale.py"]
    return subprocess.run(script, cwd=folder, capture_output=True, text=True, timeout=60)


def test_the_example_gives_its_result_and_a_race_in_it_fails_the_script(tmp_path):
    source = (EXAMPLE / "scale.cu").read_text()
    done = run_example(tmp_path, source)
    assert (done.returncode, done.stdout, done.stderr) == (0, "[0. 2. 4. 6.] 1998.0\n", "")

    done = run_example(tmp_path, source.replace("x[i] *=", "x[i / 2] *="))
    assert done.returncode == 1
    assert "scale.cu:5: error: data race" in done.stderr
