"""What a command such as ./lab profile looks at: a lesson, an answer, or any CUDA program."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from cudalab.exercises.answers import Answer, answer_in_file, own_answer
from cudalab.exercises.checker import built_answer
from cudalab.exercises.course import find_exercises
from cudalab.lesson_programs import lesson_command
from cudalab.programs import built_program, has_main, sources_among
from cudalab.project import find_lesson, names_lesson


def named_answer(words: Sequence[str]) -> tuple[Answer, Sequence[str]] | None:
    """The answer that the first words name, as [LESSON] EXERCISE or a file, and the rest."""
    path = Path(words[0])
    if path.is_file():
        is_alone = len(sources_among(words)) == 1
        answer = answer_in_file(path) if is_alone and not has_main(path) else None
        return (answer, words[1:]) if answer else None
    for exercise in find_exercises():
        rest = words[1:] if names_lesson(words[0], exercise.lesson) else words
        if rest and rest[0] == exercise.name:
            return own_answer(exercise), rest[1:]
    return None


@contextmanager
def command_for(build: Path, words: Sequence[str]) -> Iterator[list[str]]:
    """Builds what the words name, and gives the command that runs it. An answer has no main, so its
    check calls it once, at the size where its demands are measured."""
    if found := named_answer(words):
        yield [str(built_answer(build, found[0])), "--profile", *found[1]]
    elif sources_among(words):
        with built_program(build, words) as program:
            yield [program]
    else:
        lesson = find_lesson(words[0])
        yield lesson_command(build, lesson, words[1:], quiet=(build / "bin" / lesson).exists())
