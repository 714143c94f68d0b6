"""Turns the CUDA syntax in preprocessed source into C++. Every line keeps its number.

language.hpp has already made markers of __global__, __shared__ and __launch_bounds__. The rules
search a copy of the text in which all but the user's own code is blanked, and yield edits.
"""

import re
from collections.abc import Iterator

Edit = tuple[int, int, str]  # replace [begin, end) by the text

LINE_MARKER = re.compile(r'^# (\d+) "(.*)"([ \d]*)$', re.MULTILINE)
NOT_CODE = re.compile(
    r"""^\#.*$                                # a pragma
      | R"(\w*)\((?s:.*?)\)\1"                # a raw string
      | "(?:\\.|[^"\\\n])*"                   # a string
      | \b\d[\w.']*                           # a number, whose ' opens no character
      | '(?:\\.|[^'\\\n])*'                   # a character
    """,
    re.MULTILINE | re.VERBOSE,
)
ATTRIBUTE = re.compile(r"\b(?:__attribute__|alignas)\s*\(")


class RewriteError(Exception):
    pass


class Source:
    def __init__(self, text: str) -> None:
        self.text = text
        self.markers = list(LINE_MARKER.finditer(text))
        pieces = []
        ends = [marker.start() for marker in self.markers] + [len(text)]
        pieces.append(blank_literals(text[: ends[0]]))
        for marker, end in zip(self.markers, ends[1:]):
            piece = text[marker.start() : end]
            is_system_header = "3" in marker[3].split()
            pieces.append(" " * len(piece) if is_system_header else blank_literals(piece))
        self.code = "".join(pieces)

    def error(self, place: int, message: str) -> RewriteError:
        marker = [marker for marker in self.markers if marker.start() <= place][-1]
        line = int(marker[1]) + self.text.count("\n", marker.end(), place) - 1
        return RewriteError(f"{marker[2]}:{line}: error: {message}")

    def find(self, pattern: str, begin: int) -> re.Match[str]:
        """The first match from `begin` that is not inside brackets opened since."""
        depth = 0
        for token in re.compile(f"({pattern})|[][(){{}}]").finditer(self.code, begin):
            if depth == 0 and token[1]:
                return token
            depth += (token[0] in "([{") - (token[0] in ")]}")
            if depth < 0:
                break
        raise self.error(begin, "this CUDA construct is not closed; look for a missing bracket")

    def closing(self, opening: int) -> int:
        return self.find(r"[])}]", opening + 1).start()


def blank_literals(code: str) -> str:
    def blank(match: re.Match[str]) -> str:
        return "0" * len(match[0]) if match[0][0].isdigit() else " " * len(match[0])

    return NOT_CODE.sub(blank, code)


def kernels(source: Source) -> Iterator[Edit]:
    """A kernel becomes a function that wraps its body and arguments up for the next launch."""
    for marker in re.finditer(r"\b__emulator_global__\b", source.code):
        yield marker.start(), marker.end(), "__attribute__((noipa))"
        body = source.find(r"[{;]", marker.end()).start()
        begin = max(source.code.rfind(end, 0, marker.start()) for end in ";{}") + 1
        bounds = ""
        if found := re.compile(r"__emulator_bounds__\s*\(").search(source.code, begin, body):
            end = source.closing(found.end() - 1)
            bounds = " ".join(source.code[found.end() : end].split())
            yield found.start(), end + 1, "\n" * source.code.count("\n", found.start(), end)
        if source.code[body] == "{":
            limit = f"::emulator::thread_limit({bounds})"
            yield body, body + 1, f"{{ ::emulator::prepare(__func__, {limit}, [=]() mutable {{"
            end = source.closing(body)
            yield end, end + 1, "}); }"


def launches(source: Source) -> Iterator[Edit]:
    """kernel<<<shape>>>(arguments) becomes kernel(arguments), launch(shape)."""
    for opening in re.finditer(r"(?<!operator)<<<", source.code):
        closing = source.find(r">>>\s*\(|;", opening.end())
        if closing[0] == ";":
            raise source.error(opening.start(), "expected >>>(arguments) after <<<")
        shape = source.text[opening.end() : closing.start()]
        yield opening.start(), closing.start() + 3, ""
        end = source.closing(closing.end() - 1) + 1
        yield end, end, f", ::emulator::launch({shape})"


def declared_names(code: str) -> Iterator[re.Match[str]]:
    """In `float a[n], b`, the last name outside any brackets before each comma and the end."""
    for brackets in (r"\([^()]*\)|\[[^][]*\]", r"<[^<>]*>"):
        while found := re.search(brackets, code):
            code = code[: found.start()] + " " * len(found[0]) + code[found.end() :]
    return re.finditer(r"\w+(?=\s*(,|$))", code)


def shared_variables(source: Source) -> Iterator[Edit]:
    """A __shared__ variable becomes a reference to memory that the emulator keeps for the block."""
    pattern = r"(?:\b(?:extern|static|volatile)\s+)*\b__emulator_shared__\b"
    for marker in re.finditer(pattern, source.code):
        begin, end = marker.start(), source.find(";", marker.end()).start()
        code = source.code[begin:end]
        is_dynamic = re.search(r"\bextern\b", code) is not None
        dropped = [m.span() for m in re.finditer(r"\b(extern|static|__emulator_shared__)\b", code)]
        for found in ATTRIBUTE.finditer(code):  # all shared memory is aligned for any type
            dropped.append((found.start(), source.closing(begin + found.end() - 1) + 1 - begin))
        yield begin, begin, "typedef "
        for first, last in dropped:
            code = code[:first] + " " * (last - first) + code[last:]
            yield begin + first, begin + last, ""

        references = ""
        for name in declared_names(code):
            kind = f"emulator_shared_{begin + name.start()}"
            yield begin + name.start(), begin + name.end(), kind
            memory = "dynamic_shared" if is_dynamic else "static_shared"
            references += (
                f"struct {kind}_site; "
                f'auto& {name[0]} = ::emulator::{memory}<{kind}, {kind}_site>("{name[0]}");'
            )
        yield end + 1, end + 1, references


def thrust_calls(source: Source) -> Iterator[Edit]:
    """Thrust runs on the host here, so device memory is opened to it for the length of a call."""
    for call in re.finditer(r"(?<![\w:])(?:::)?thrust::\w+\s*\(", source.code):
        yield call.start(), call.start(), "(::emulator::LibraryCall{}, "
        end = source.closing(call.end() - 1) + 1
        yield end, end, ")"


def rewrite(text: str) -> str:
    source = Source(text)
    rules = (kernels, shared_variables, launches, thrust_calls)
    edits = sorted((edit for rule in rules for edit in rule(source)), key=lambda edit: edit[:2])
    pieces = []
    done = 0
    for begin, end, replacement in edits:
        if begin >= done:
            pieces += [text[done:begin], replacement]
            done = end
    return "".join(pieces) + text[done:]
