"""A case changes a source, and says what the verdict on it must be. Cases test the exercises'
checks, the traps and the benchmarks' checks. docs/extending.md gives their format."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

ITEM = re.compile(r"^- ([\w ]+): `(.*)`[ \t]*$", re.M)
CODE_BLOCK = re.compile(r"^```\w*\n(.*?)^```", re.M | re.S)
MARK = "// here"


class CaseError(Exception):
    pass


@dataclass(frozen=True)
class Case:
    label: str
    items: tuple[tuple[str, str], ...] = ()
    code: str | None = None  # in place of the source

    def values(self, key: str) -> list[str]:
        return [value for name, value in self.items if name == key]

    def value(self, key: str) -> str:
        return "".join(self.values(key))

    def applied_to(self, source: str) -> str:
        text = source if self.code is None else self.code
        if len(self.values("replace")) != len(self.values("with")):
            raise CaseError(f"{self.label}: each `replace` needs one `with`")
        for old, new in zip(self.values("replace"), self.values("with")):
            if old not in text:
                raise CaseError(f"{self.label}: there is no `{old}` to replace")
            text = text.replace(old, new)
        return text


def read_cases(path: Path) -> list[Case]:
    text = path.read_text(encoding="utf-8-sig") if path.exists() else ""
    cases = []
    for section in re.split(r"^## ", text, flags=re.M)[1:]:
        block = CODE_BLOCK.search(section)
        label = section.partition("\n")[0].strip()
        cases.append(Case(label, tuple(ITEM.findall(section)), block[1] if block else None))
    return cases


def mistakes(
    patterns: Sequence[str], passes: bool, said: str, file: str, source: str
) -> Iterator[str]:
    """How a verdict differs from the one expected. With no patterns it must be a pass. Otherwise it
    must be a failure, whose words match each pattern and name each marked line of the source."""
    if passes != (not patterns):
        yield f"it should {'fail' if patterns else 'pass'}"
        return
    for pattern in patterns:
        if not re.search(pattern, said, re.S):
            yield f"nothing matches {pattern}"
    for number, line in enumerate(source.splitlines(), 1):
        if (
            line.endswith(MARK)
            and f"{file}:{number}:" not in said
            and f"{file}({number})" not in said
        ):
            yield f"line {number} of {file} is not named"
