"""./lab handout, on a course of one exercise whose every answer holds the word SECRET."""

import os
import shutil
import subprocess

import pytest

from cudalab.tests.support import copy_tools

STARTER = "01-tiny/exercises/add.cu"
SOLUTION = "int add() { return SECRET; }\n"


class Course:
    def __init__(self, folder):
        self.root = folder / "my course"
        self.out = folder / "for students"
        copy_tools(self.root)
        self.write("exercises.ini", "[01-tiny/add]\nhint1 = Add.\n")
        self.write(STARTER, "// TODO\n")
        self.write("01-tiny/exercises/checks/add.cpp", "// the check\n")
        self.write("01-tiny/exercises/solutions/add.cu", SOLUTION)
        self.write("01-tiny/exercises/tests/add.md", "SECRET")
        self.handout("--accept", "add")

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def commit(self):
        if not shutil.which("git"):
            pytest.skip("needs git")
        git = ["git", "-C", self.root, "-c", "user.name=test", "-c", "user.email=test@invalid"]
        for words in ["init -q", "add -A", "commit -q --no-gpg-sign --no-verify -m SECRET"]:
            subprocess.run([*git, *words.split()], check=True)

    def handout(self, *arguments, status=0):
        command = [self.root / "lab", "handout", *arguments]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stderr
        return done.stderr

    def handed_out(self):
        """Searches everything for answers, and returns all but the tools."""
        paths = [path for path in self.out.rglob("*") if path.is_file()]
        files = {str(path.relative_to(self.out)): path.read_text() for path in paths}
        assert [name for name, text in files.items() if "SECRET" in text] == []
        return {name: text for name, text in files.items() if not name.startswith("tools/")}


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


@pytest.mark.parametrize("has_git", [False, True])
def test_it_holds_the_course_and_no_answers(course, has_git):
    for name in ["class/ann/add.cu", "grades.csv", "01-tiny/exercises/mine.cu", "docs/a.md~"]:
        course.write(name, "SECRET")
    course.write("tools/cudalab/tests/test_checker.py", "SECRET")
    course.write("docs/pictures/julia.png", "a picture")
    course.write(".vscode/tasks.json", "{}")
    course.write(".vscode/notes.txt", "SECRET")
    course.write("01-tiny/build/CMakeCache.txt", "SECRET")
    course.write("01-tiny/main", "\x7fELF SECRET")
    (course.root / "01-tiny/link").symlink_to("exercises/solutions")
    if has_git:
        course.commit()
        course.write("docs/exam.md", "SECRET")
    course.handout(course.out)
    assert set(course.handed_out()) == {
        *("lab", "exercises.ini", "cmake/gpu-architectures.sh", "docs/pictures/julia.png"),
        *(STARTER, "01-tiny/exercises/checks/add.cpp", ".vscode/tasks.json"),
    }
    assert os.access(course.out / "lab", os.X_OK)
    assert not (course.out / ".git").exists()


def test_the_instructors_own_answer_stays_at_home(course):
    course.commit()
    course.write(STARTER, "// half of a SECRET\n")
    assert "left out" in course.handout(course.out)
    assert course.handed_out()[STARTER] == "// TODO\n"
    assert "SECRET" in (course.root / STARTER).read_text()

    shutil.rmtree(course.out)
    course.commit()
    assert "may hold answers" in course.handout(course.out, status=2)
    course.handout(course.out, "--recorded")
    assert course.handed_out()[STARTER] == "// TODO\n"


def test_a_changed_task_must_be_accepted(course):
    course.write(STARTER, "// A clearer TODO\n")
    assert "--accept add" in course.handout(course.out, status=2)
    assert not course.out.exists()
    course.handout(course.out, "--accept", "add")
    assert course.handed_out()[STARTER] == "// A clearer TODO\n"


@pytest.mark.parametrize("name", [STARTER, "docs/notes.md"])
def test_a_copy_of_a_solution_is_refused(course, name):
    course.write(name, "// Mine\n" + SOLUTION.replace(" ", "\n"))
    assert f"{name} holds" in course.handout(course.out, "--accept", "all", status=2)
    assert not course.out.exists()


def test_some_lessons_are_handed_out_with_no_dead_link(course):
    course.write("exercises.ini", "[01-tiny/add]\nhint1 = Add.\n[02-more/sub]\nhint1 = SECRET\n")
    course.write("02-more/exercises/sub.cu", "// not yet accepted")
    for name in "02-more/README.md", "docs/pictures/02-a.png", "01-tiny/README.md":
        course.write(name, "text")
    links = (
        "[ours](01-tiny/exercises/solutions/add.cu), [`x[i]`](02-more/README.md#a), [1](01-tiny)"
    )
    rows = "| [01-tiny](01-tiny/README.md) |\n| [02-more](02-more/README.md) |\n"
    course.write("README.md", f"# T\n{links} `a[i](j)` ![p](docs/pictures/02-a.png)\n{rows}")
    course.write("docs/terms.md", "[a], [b], [c][b]\n\n[a]: ../01-tiny\n[b]: ../02-more\n")
    course.handout(course.out, "--only", "1")
    files = course.handed_out()
    assert files["docs/terms.md"] == "[a], b, c\n\n[a]: ../01-tiny\n"
    assert not [name for name in files if "02-" in name]
    assert files["exercises.ini"] == "[01-tiny/add]\nhint1 = Add.\n"
    assert files["README.md"].endswith(
        "02-more.\nours, `x[i]`, [1](01-tiny) `a[i](j)` \n| [01-tiny](01-tiny/README.md) |\n"
    )


def test_only_an_empty_folder_is_written_to(course):
    course.out.mkdir()
    course.handout(course.out)
    (course.out / STARTER).write_text("a student's work")
    for place in [course.out, course.out / STARTER, course.root]:
        assert "not an empty folder" in course.handout(place, status=2)
    assert (course.out / STARTER).read_text() == "a student's work"
