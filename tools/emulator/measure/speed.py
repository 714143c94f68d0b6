"""speed.py EARLIER NVCC-EMU times the emulator on the clock, beside an earlier build of it.

Both arguments are paths of nvcc-emu. It prints the tables of docs/emulator.md, in about three
minutes on an idle machine. The kernels are those of held_out/, and the profile's nine.
"""

import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from programs import HERE, build, results

OPTIONS = ["-arch=sm_75"]  # so that an earlier build can run the same PTX

Times = dict[str, float]


def is_second_thread(cpu: int) -> bool:
    """Of a physical core that has two."""
    siblings = Path(f"/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list").read_text()
    return int(re.split("[-,]", siblings)[0]) != cpu


CORES = sorted(os.sched_getaffinity(0), key=lambda cpu: (is_second_thread(cpu), cpu))


class Build:
    def __init__(self, compiler: str, folder: Path) -> None:
        folder.mkdir()
        self.kernels = build(compiler, ["held_out"], folder / "kernels", OPTIONS)
        self.nine, self.hard = folder / "nine", folder / "hard"
        sources = HERE.parent / "tests/profile/nine_kernels.cu", HERE / "hard_cases.cu"
        for source, program in zip(sources, (self.nine, self.hard)):
            subprocess.run(
                [compiler, "-std=c++20", "-O2", *OPTIONS, source, "-o", program], check=True
            )

    def times(self, cores: Sequence[int], **settings: str) -> Times:
        found = results([*on_cores(cores), self.kernels, "once"], **settings)
        printed = output([*on_cores(cores), self.nine], **settings)
        found.update(re.findall(r"(\w+) +([\d.]+) s", printed))
        return {name: float(seconds) for name, seconds in found.items()}

    def hard_case(self, name: str, **settings: str) -> tuple[float, float]:
        """Its seconds on one core, and its peak memory in MB."""
        command = [*on_cores(CORES[:1]), str(self.hard), name]
        child = subprocess.Popen(command, env=os.environ | settings, stdout=subprocess.PIPE)
        usage = os.wait4(child.pid, 0)[2]
        return float(child.communicate()[0]), usage.ru_maxrss / 1000


def on_cores(cores: Sequence[int]) -> list[str]:
    return ["taskset", "--cpu-list", ",".join(map(str, cores))]


def output(command: Sequence["str | Path"], **settings: str) -> str:
    return subprocess.check_output(command, env=os.environ | settings, text=True)


def print_ratios(what: str, above: Times, below: Times) -> None:
    ratios = [above[name] / below[name] for name in above]
    in_all = sum(above.values()) / sum(below.values())
    cells = [in_all, statistics.geometric_mean(ratios), min(ratios), max(ratios)]
    print(f"| {what} |", *(f"{cell:.2f} |" for cell in cells), flush=True)


def print_cost_of_estimates(new: Build) -> None:
    """The gap is small beside a machine's noise, so each kernel's best of five runs counts."""
    turns = [(new.times(CORES[:1], LAB_PROFILE=os.devnull), new.times(CORES[:1])) for _ in range(5)]
    with_them, without = (
        {name: min(run[name] for run in runs) for name in runs[0]} for runs in zip(*turns)
    )
    print_ratios("with no estimates against with them", with_them, without)


def compare(old: Build, new: Build) -> None:
    print("| times as fast | in all | geometric mean | least | most |\n" + "| --- " * 5 + "|")
    one, two = CORES[:1], CORES[:2]
    before, on_one = old.times(one), new.times(one)
    print_ratios("checking on, one core", before, on_one)
    print_ratios("checking on, two cores", before, new.times(two))
    print_ratios(
        "`LAB_CHECK=0`, two cores", old.times(one, LAB_CHECK="0"), new.times(two, LAB_CHECK="0")
    )
    print_ratios(f"{len(CORES)} cores against one, checking on", on_one, new.times(CORES))
    with ThreadPoolExecutor(len(CORES)) as pool:
        apart = list(pool.map(lambda core: new.times([core]), CORES))
    shared = {name: statistics.mean(each[name] for each in apart) / len(CORES) for name in on_one}
    print_ratios("the machine's own limit: a separate run on each core", on_one, shared)
    print_cost_of_estimates(new)
    print(f"\n{len(on_one)} kernels, in {sum(on_one.values()):.1f} s on one core with checking on.")

    def seconds(name: str, **settings: str) -> float:
        return new.hard_case(name, **settings)[0]

    print("\n| hard case | result |\n| --- | --- |")
    print(f"| 1,000 equal launches | {seconds('timing-loop') / seconds('one-launch'):.1f} × one |")
    for name in "lock", "local-array":
        print(
            f"| {name} | {seconds(name) / seconds(name, LAB_CHECK='0'):.1f} × the unchecked run |"
        )
    ratio = old.hard_case("small-launches")[0] / seconds("small-launches")
    print(f"| small launches | {ratio:.2f} × as fast as the earlier build |")
    for name in "million-launches", "million-mallocs", "large-allocation":
        print(f"| {name} | {new.hard_case(name)[1]:.0f} MB |")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        compare(Build(sys.argv[1], Path(scratch, "old")), Build(sys.argv[2], Path(scratch, "new")))
