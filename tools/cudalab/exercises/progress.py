"""What ./lab remembers of a learner, in the build folder: the current exercise, and hints given."""

from __future__ import annotations

from pathlib import Path

from cudalab.exercises.course import Exercise


class Progress:
    def __init__(self, build: Path) -> None:
        self._folder = build / "hints"

    def current(self) -> str:
        """The name of the exercise that was last checked by itself, and failed; or nothing."""
        record = self._folder / "current"
        return record.read_text() if record.exists() else ""

    def note_check(self, exercise: Exercise, passes: bool) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        (self._folder / "current").write_text("" if passes else exercise.name)

    def next_hint(self, exercise: Exercise) -> str:
        # An empty file for each hint that has been given.
        marks = self._folder / exercise.target()
        marks.mkdir(parents=True, exist_ok=True)
        number = len(list(marks.iterdir())) + 1
        if number <= len(exercise.hints):
            (marks / str(number)).touch()
            heading = f"{exercise.source()}, hint {number} of {len(exercise.hints)}:"
            return f"{heading}\n  {exercise.hints[number - 1]}"
        text = "\n  ".join(
            [f"You have had all the hints for {exercise.source()}:", *exercise.hints]
        )
        if exercise.path(ours=True).exists():
            text += f"\nOur answer is in {exercise.source(ours=True)}."
        return text
