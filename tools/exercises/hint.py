"""./lab hint: one more hint for the named exercise, or for the lesson's first unsolved one."""

import argparse
from pathlib import Path

from course import Judge, find_exercises


def main() -> None:
    parser = argparse.ArgumentParser(prog="./lab hint")
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("lesson")
    parser.add_argument("exercise", nargs="?")
    options = parser.parse_args()
    judge = Judge(options.build)
    exercises = find_exercises(options.lesson, options.exercise)
    exercise = next((e for e in exercises if options.exercise or not judge.judge(e).passes), None)
    if exercise is None:
        print(f"All the exercises of {options.lesson} pass: no hint is needed.")
        return

    marks = (
        options.build / "hints" / exercise.target(ours=False)
    )  # an empty file for each one given
    marks.mkdir(parents=True, exist_ok=True)
    number = len(list(marks.iterdir())) + 1
    if number <= len(exercise.hints):
        (marks / str(number)).touch()
        print(f"{exercise.source()}, hint {number} of {len(exercise.hints)}:")
        print(f"  {exercise.hints[number - 1]}")
    else:
        print(f"You have had all the hints for {exercise.source()}:", *exercise.hints, sep="\n  ")
        print(f"Our answer is in {exercise.source(ours=True)}.")


if __name__ == "__main__":
    main()
