"""./lab watch, with a checker that passes any file that says "right"."""

import os
import pty
import sys

import pytest

from cudalab.commands import watch
from cudalab.exercises import course
from cudalab.exercises.answers import Answer
from cudalab.exercises.judge import Result


class Session:
    """After each check, the learner does the next thing in `actions`."""

    def __init__(self, root):
        (root / "01-a/exercises").mkdir(parents=True)
        self.exercises = [course.Exercise("01-a", name, (), (), ()) for name in "xyz"]
        for exercise, text in zip(self.exercises, ["// Do x.\nright", "// Do y.\nto do", "to do"]):
            exercise.path().write_text(text)
        self.build = root / "cpu"
        self.keyboard, self.terminal = pty.openpty()
        self.actions = []
        self.checked = []

    def check(self, answer):
        exercise = answer.exercise
        text = exercise.path().read_text().splitlines()[-1]
        self.checked.append(f"{exercise.name}: {text}")
        if text == "right":
            return Result("passes")
        self.actions.pop(0)(exercise.path())
        return Result("fails", "not yet")

    def run(self, *actions):
        self.actions = list(actions)
        watch.Watcher(self.build).work_through([Answer(e, e.path()) for e in self.exercises])

    def type(self, text):
        return lambda _: os.write(self.keyboard, text.encode())


def save(text):
    """As many editors do, by renaming a new file. Its time is old, as after unzip."""

    def action(path):
        new = path.with_suffix(".new")
        new.write_text(text)
        os.utime(new, (1e9, 1e9))
        new.replace(path)

    return action


@pytest.fixture
def session(tmp_path, monkeypatch):
    monkeypatch.setattr(course, "ROOT", tmp_path)
    session = Session(tmp_path)
    monkeypatch.setattr(watch, "Checker", lambda _: session)
    monkeypatch.setattr(watch, "POLL_SECONDS", 0.02)
    with open(session.terminal) as terminal:
        monkeypatch.setattr(sys, "stdin", terminal)
        yield session
    os.close(session.keyboard)


def test_each_save_is_checked_once_even_if_it_comes_during_a_check(session, capsys):
    session.run(save("wrong"), save("right"), save("right"))
    assert session.checked == [
        "x: right",
        "y: to do",
        "y: wrong",
        "y: right",
        "z: to do",
        "z: right",
    ]
    assert "3 of 3 done" in capsys.readouterr().out


def test_it_opens_with_the_task_of_the_first_unsolved_exercise(session, capsys):
    session.run(session.type("n\n"), save("right"))
    said = capsys.readouterr().out
    assert "Do x." not in said and said.index("Do y.") < said.index("not yet")


def test_a_skipped_exercise_is_not_done(session, capsys):
    session.run(session.type("n\n"), save("right"))
    assert "2 of 3 done.\nYou skipped: y" in capsys.readouterr().out


def test_it_can_be_quit(session):
    with pytest.raises(SystemExit, match="0"):
        session.run(session.type("q\n"))
    assert session.checked == ["x: right", "y: to do"]
