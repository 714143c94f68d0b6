"""The answers that test a lesson's checks: each solution, and those in exercises/tests/NAME.md.

There, `## label` starts an answer. Its code is the fenced block below, or else the solution. These
lines may follow the heading:

    - replace: `old`    changes the code, with the next line; the pair may be repeated
    - with: `new`
    - fails: `pattern`  the reason must match; without this line, the answer must pass
    - alone: `why`      it is compiled by itself, as a learner's is

As a program, this writes one source file that holds all the others, each in a namespace.
"""

from __future__ import annotations

import re
import sys
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Sample:
    exercise: str
    label: str
    code: str
    fails: str = ""
    alone: bool = False

    @property
    def file(self) -> str:
        return f"{self.exercise}.{self.label}.cu"

    @property
    def namespace(self) -> str:
        return re.sub(r"\W", "_", f"sample_{self.exercise}_{self.label}")


def read_sample(exercise: str, section: str, solution: str) -> Sample:
    label = section.partition("\n")[0].strip()
    block = re.search(r"^```\w*\n(.*?)^```", section, re.M | re.S)
    code = block[1] if block else solution

    def entries(key: str) -> list[str]:
        return re.findall(rf"^- {key}: `(.*)`$", section, re.M)

    for old, new in zip(entries("replace"), entries("with")):
        if old not in code:
            sys.exit(f"exercises/tests/{exercise}.md, {label}: there is no `{old}` to replace")
        code = code.replace(old, new)
    return Sample(exercise, label, code, "".join(entries("fails")), bool(entries("alone")))


def samples_of(lesson: Path, exercise: str) -> list[Sample]:
    solution = (lesson / "exercises/solutions" / f"{exercise}.cu").read_text(encoding="utf-8-sig")
    cases = lesson / "exercises/tests" / f"{exercise}.md"
    text = cases.read_text(encoding="utf-8-sig") if cases.exists() else ""
    sections = re.split(r"^## ", text, flags=re.M)[1:]
    return [read_sample(exercise, section, solution) for section in ["solution", *sections]]


def write_unit(lesson: Path, unit: Path) -> None:
    names = sorted(path.stem for path in lesson.glob("exercises/solutions/*.cu"))
    samples = [sample for name in names for sample in samples_of(lesson, name) if not sample.alone]
    unit.parent.mkdir(parents=True, exist_ok=True)
    # The headers come first, so that their guards keep them out of the namespaces.
    includes = [line for s in samples for line in re.findall(r"^#include .*", s.code, re.M)]
    lines = list(dict.fromkeys(includes))
    for sample in samples:
        (unit.parent / sample.file).write_text(sample.code.replace('extern "C" ', ""))
        lines += [f"namespace {sample.namespace} {{", f'#include "{sample.file}"', "}"]
    unit.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    write_unit(Path(sys.argv[1]), Path(sys.argv[2]))
