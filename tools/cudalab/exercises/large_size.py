"""Chooses the large size for one answer, from what the emulator counted at two smaller sizes.

A grid that is fixed, as in <<<4096, 1024>>>, is right only if its threads loop, and only an input
with more elements than it has threads can show that. So the size is raised past such a grid. It is
lowered for an answer that would take too long, as one that seeds XORWOW in every thread would.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

from cudalab.exercises.measures import Measures

# In warp instructions. It comes to a few seconds of one core.
MOST_WORK = 250_000_000
WORK_OF_A_REQUEST = 15
MOST_PRINTED_BYTES = 12 << 20
# What fills a large card, and <<<1024, 256>>>. A size below this would show little.
LEAST_USEFUL_SIZE = 280_000
PAST_A_MILLION = 1_100_000
MOST_ELEMENTS_FOR_A_THREAD = 8


def work(measures: Measures) -> float:
    requests = measures.total("global_load_requests") + measures.total("global_store_requests")
    return measures.total("instructions") + WORK_OF_A_REQUEST * requests


@dataclass(frozen=True)
class Growth:
    smaller: Measures
    counted: Measures
    large: int  # the check's own choice, or 0 for no large size
    most: int

    def fixed_threads(self) -> int:
        """The threads of the grid that does the work, if they do not depend on n; or else 0."""
        before, after = self.smaller.launched_threads(), self.counted.launched_threads()
        return round(after) if before == after else 0

    def objection(self) -> str:
        if not self.large or self.fixed_threads() < self.most:
            return ""
        return (
            f"the values are right, but the grid has {self.fixed_threads():,} threads whatever the "
            "size of the input.\nThat is slow on a small input, and too many for the check to try "
            "a larger one. Size the grid from the input."
        )

    def large_size(self, printed_bytes: int) -> int:
        """0 if there is none. `printed_bytes` is the answer's output up to the counted size."""
        if not self.large:
            return 0
        n = self.counted.n
        busy = self.counted.typical_launch(lambda kernel: kernel["threads_that_load"]) or n
        reach = self.fixed_threads() * min(max(n / busy, 1), MOST_ELEMENTS_FOR_A_THREAD)
        wanted = min(max(self.large, math.ceil(1.02 * reach)), max(self.large, self.most))

        # The work for each element may itself grow, as when every block adds up those before it.
        # Two sizes are a rough guide to that, so it never takes away what matters most.
        before, after = (work(each) / max(each.n, 1) for each in (self.smaller, self.counted))
        if (growth := (after - before) / max(n - self.smaller.n, 1)) > 0:
            bearable = int(math.sqrt(MOST_WORK / growth))
            wanted = min(wanted, max(bearable, math.ceil(1.02 * reach), PAST_A_MILLION))

        for_each = (work(self.counted) - work(self.smaller)) / max(n - self.smaller.n, 1)
        affordable = n * MOST_PRINTED_BYTES // max(printed_bytes, 1)
        if for_each > 0:
            affordable = min(affordable, n + int((MOST_WORK - work(self.counted)) / for_each))
        if affordable >= wanted:
            return wanted
        return affordable if affordable > (reach if reach > n else LEAST_USEFUL_SIZE) else 0
