"""Holds the checker of asynchronous copies to a plain model, on seeded scripts.

Each step is a letter and a digit. `c` copies into the thread's element of a buffer, `o` reads that,
and `m` reads another warp's. `g` commits a group, and `w` waits for all but the newest groups. `s`
is __syncthreads(), `b` is a barrier object, and `t` is one that also tracks the earlier copies.
"""

import os
import random
import subprocess
from pathlib import Path


class Model:
    def __init__(self):
        self.commits = 0
        self.in_flight = {}  # for each buffer, the commits that came before its copy
        self.private = set()  # complete, as far as only the thread that copied knows
        self.being_read = set()  # by other threads

    def allows(self, step, digit):
        if step in "com" and digit in self.in_flight:
            return False
        return digit not in {"c": self.being_read, "m": self.private}.get(step, ())

    def take(self, step, digit):
        if step == "c":
            self.in_flight[digit] = self.commits
        if step == "m":
            self.being_read.add(digit)
        self.commits += step == "g"
        for buffer, group in list(self.in_flight.items()):
            if step == "t" or (step == "w" and group < self.commits - digit):
                del self.in_flight[buffer]
                self.private.add(buffer)
        if step in "sbt":
            self.private, self.being_read = set(), set()


def script(seed, is_right):
    """A wrong one has a single wrong step, which is its last."""
    rng, model, steps = random.Random(seed), Model(), []
    while len(steps) < 60:
        step, digit = rng.choice("cccgggwwwsbtoomm"), rng.randrange(3)
        if model.allows(step, digit):
            model.take(step, digit)
            steps.append(f"{step}{digit}")
        elif not is_right and len(steps) > seed % 30 and rng.random() < 0.3:
            return "".join(steps) + f"{step}{digit}", False
    return "".join(steps), True


def test_just_the_wrong_scripts_are_reported(tmp_path):
    source, program = Path(__file__).with_name("scripted_copies.cu"), tmp_path / "scripted"
    compiler = os.environ.get("NVCC_EMU", "nvcc-emu")
    subprocess.run([compiler, "-arch=sm_80", source, "-o", program], check=True)
    scripts = [script(seed, seed % 3 == 0) for seed in range(int(os.environ.get("SCRIPTS", "90")))]
    assert {is_right for _, is_right in scripts} == {True, False}
    for text, is_right in scripts:
        done = subprocess.run([program, text], capture_output=True, text=True, timeout=60)
        assert (done.returncode, done.stderr == "") == (int(not is_right), is_right), text
