"""The answers that test a lesson's checks: each solution, and the cases in exercises/tests/NAME.md.

As a program, this writes one source file that holds all of them, each in a namespace.
"""

from __future__ import annotations

import re
import sys
from dataclasses import dataclass
from pathlib import Path

from cudalab.cases import Case, CaseError, read_cases


@dataclass(frozen=True)
class Sample:
    exercise: str
    case: Case
    code: str

    @property
    def file(self) -> str:
        return f"{self.exercise}.{self.case.label}.cu"

    @property
    def namespace(self) -> str:
        return re.sub(r"\W", "_", f"sample_{self.exercise}_{self.case.label}")

    @property
    def is_alone(self) -> bool:
        return bool(self.case.values("alone"))


def samples_of(lesson: Path, exercise: str) -> list[Sample]:
    solution = (lesson / "exercises/solutions" / f"{exercise}.cu").read_text(encoding="utf-8-sig")
    cases = [Case("solution"), *read_cases(lesson / "exercises/tests" / f"{exercise}.md")]
    try:
        return [Sample(exercise, case, case.applied_to(solution)) for case in cases]
    except CaseError as error:
        sys.exit(f"exercises/tests/{exercise}.md, {error}")


def write_unit(lesson: Path, unit: Path) -> None:
    names = sorted(path.stem for path in lesson.glob("exercises/solutions/*.cu"))
    samples = [
        sample for name in names for sample in samples_of(lesson, name) if not sample.is_alone
    ]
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
