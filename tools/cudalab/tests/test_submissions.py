"""Finding the students in an export, and each student's answers. Nothing is compiled."""

import io
import os
import random
import time
import zipfile
from contextlib import ExitStack

import pytest

from cudalab.exercises.course import find_exercises
from cudalab.exercises.starters import starter_of
from cudalab.grading import exports, submissions
from cudalab.grading.grades import describe_unplaced
from cudalab.grading.submissions import ANSWER_FOLDER, Sources, read_submission
from cudalab.tests.support import write, zipped

(DOT,) = find_exercises(name="dot")
STARTER = starter_of(DOT).decode()


def submission(folder):
    return read_submission(exports.entries_of(folder), find_exercises())


def chosen(folder):
    return submission(folder).answers[DOT].sources


def unplaced(folder):
    return "\n".join(map(describe_unplaced, submission(folder).unplaced))


def answers(path):
    """The text of each student's answer to dot."""
    with ExitStack() as open_files:
        students = exports.ExportReader(open_files).read(path).students
        found = {s.name: read_submission(s.entries, [DOT]).answers.get(DOT) for s in students}
    return {name: each and each.sources.text.decode() for name, each in found.items()}


@pytest.mark.parametrize(
    "files",
    [
        {"a/b c/dot.cu": "mine\n"},
        {"Dot.CU": "\ufeffmine\r\n"},
        {"dot.cu": "mine\r", "copy/dot.cu": "mine\n"},
        {"dot.cu": "mine\n", "04-reduction/exercises/dot.cu": STARTER.replace("\n", "\r\n")},
        {"old/dot.cu": "old\n", "04-reduction/exercises/dot.cu": "mine\n"},
        {"dot.cu": "mine\n", "c/04-reduction/exercises/solutions/dot.cu": "ours\n"},
        {"dot.cu": "mine\n", "04-reduction/traps/dot.cu": "trap\n", "empty/dot.cu": ""},
        {"dot.cu": "mine\n", "build/CMakeCache.txt": "", "build/x/dot.cu": "built\n"},
        {"dot.cu": "mine\n", "__MACOSX/dot.cu": "\0", ".ipynb_checkpoints/dot.cu": "old\n"},
        {"dot-1.cu": "mine\n"},
        {"dot.cu": "old\n", "dot (1).cu": "mine\n"},
        {"dot-9.cu": "old\n", "dot-10.cu": "mine\n", "dot(2).cu": "older\n"},
        {"dot.cu": "mine\n", "dot (1).cu": "// Reworded.\n" + STARTER},
        {"work.zip": zipped({"a\\dot.cu": "mine\n", "__MACOSX/a/._dot.cu": "\0"})},
        {"hw.zip": zipped({"dot.cu": "old\n"}), "hw-1.ZIP": zipped({"dot.cu": "mine\n"})},
        {"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"dot.cu": "mine\n"})})})},
    ],
)
def test_the_answer_is_found_however_it_was_handed_in(tmp_path, files):
    write(tmp_path, files)
    assert chosen(tmp_path) == Sources(b"mine\n")


@pytest.mark.parametrize(
    ("make", "problem"),
    [
        (lambda path: path.symlink_to(path.with_name("other")), "symbolic link"),
        (os.mkfifo, "a pipe"),
        (lambda path: path.write_text(" \n"), "is empty"),
        (lambda path: (path.touch(), os.truncate(path, 1 << 32)), "over the limit"),
        (lambda path: write(path.parent, {"dot.cu": "1", "v2/dot.cu": "2"}), "dot.cu, v2/dot.cu"),
    ],
    ids=["link", "pipe", "empty", "huge", "two"],
)
def test_what_cannot_be_judged_says_why(tmp_path, make, problem):
    write(tmp_path, {"other": "another's"})
    make(tmp_path / "dot.cu")
    assert problem in chosen(tmp_path).problem


def test_of_numbered_copies_the_last_is_taken_and_named(tmp_path):
    generator = random.Random(1)
    for trial in range(50):
        numbers = generator.sample(range(1, 120), generator.randint(1, 5))
        form = generator.choice(["dot-{}.cu", "dot ({}).cu", "Dot({}).cu", "dot_v{}.cu"])
        write(tmp_path / str(trial), {"dot.cu": "0", **{form.format(n): str(n) for n in numbers}})
        found = submission(tmp_path / str(trial)).answers[DOT]
        assert int(found.sources.text) == max(numbers)
        assert found.note.startswith(f"took {form.format(max(numbers))}, the last of its numbered")


def test_only_the_students_own_headers_go_with_the_answer(tmp_path):
    names = ["my/a.cuh", "../up.h", "../../other/b.cuh", "link/b.cuh", f"{tmp_path}/other/b.cuh"]
    names += ["common/grid.hpp", "again.cuh"]
    write(tmp_path, {"other/b.cuh": "another's"})
    files = {"w/my/a.cuh": '#include "b.h"', "w/my/b.h": '#include "a.cuh"', "up.h": "", "no.h": ""}
    files |= {"w/again.cuh": "old", "w/again-1.cuh": "new", "common/grid.hpp": "edited"}
    write(tmp_path / "own", {**files, "w/dot.cu": "".join(f'#include "{n}"\n' for n in names)})
    (tmp_path / "own/w/link").symlink_to(tmp_path / "other")
    found = submission(tmp_path / "own").answers[DOT]
    headers = {os.path.relpath(place, ANSWER_FOLDER): text for place, text in found.sources.headers}
    assert sorted(headers) == ["../up.h", "again.cuh", "my/a.cuh", "my/b.h"]
    assert (headers["again.cuh"], found.edited_course_files) == (b"new", ["common/grid.hpp"])
    assert unplaced(tmp_path / "own") == "no.h\nw/link is a symbolic link, which is not followed"


def test_every_file_that_is_not_the_courses_or_an_answer_is_listed(tmp_path):
    course = ["exercises.ini", "lab", "tools/gone.py", "04-reduction/steps/1_atomic.cuh"]
    mine = ["04-reduction/exercises/dto.cu", "dot.cu.txt", "report.pdf", "work.tar.gz"]
    write(tmp_path / "copy", dict.fromkeys([*course, *mine, ".DS_Store"], "text"))
    assert [file.path for file in submission(tmp_path).unplaced] == [f"copy/{n}" for n in mine]


def zip_of_one(method=zipfile.ZIP_DEFLATED, mode=0o100644, text="mine"):
    info = zipfile.ZipInfo("dot.cu")
    info.external_attr = mode << 16
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr(info, text, method)
    return data.getvalue()


def nested(depth):
    return zipped({"z.zip": nested(depth - 1)} if depth > 1 else {"dot.cu": "mine"})


@pytest.mark.parametrize(
    ("make", "problem"),
    [
        (lambda: b"not a zip", "is damaged"),
        (lambda: zipped({"dot.cu": "mine"})[:-30], "is damaged"),
        (lambda: zipped({"../dot.cu": "mine"}), "outside its archive"),
        (lambda: zipped({"/tmp/dot.cu": "mine"}), "outside its archive"),
        (lambda: nested(4), "limit of 3 nested"),
        (lambda: zipped({f"{i}.txt": "" for i in range(101)}), "limit of 100 files"),
        (lambda: zipped({f"{i:04000}": "" for i in range(600)}), "limit of 100 files"),
        (lambda: zipped({"z.zip": bytes(5 << 20)}), "limit of 4 MiB"),
        (lambda: zip_of_one(text=" " * (40 << 20)), "limit of 1 MiB"),
        (lambda: zip_of_one(method=zipfile.ZIP_BZIP2), "other than deflate"),
        (lambda: zip_of_one(mode=0o120777), "symbolic link"),
        (lambda: zip_of_one(zipfile.ZIP_STORED).replace(b"mine", b"nine"), "is damaged"),
    ],
    ids="text cut parent absolute nested many long-list inner-large large bzip2 link crc".split(),
)
def test_an_archive_is_read_within_limits(tmp_path, monkeypatch, make, problem):
    monkeypatch.setattr(submissions, "MAX_ENTRIES", 100)
    monkeypatch.setattr(submissions, "MAX_MEBIBYTES", 4)
    write(tmp_path, {"own/work.zip": make()})
    found = submission(tmp_path / "own").answers.get(DOT)
    assert problem in (found.sources.problem if found else unplaced(tmp_path / "own"))
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["own", "work.zip"]


def test_a_damaged_archive_never_stops_the_class(tmp_path):
    whole = zipped({"a/dot.cu": "mine " * 50, "b.zip": zipped({"argmax.cu": "mine"})})
    generator = random.Random(1)
    for _ in range(400):
        damaged = bytearray(whole)
        for _ in range(generator.randint(1, 4)):
            damaged[generator.randrange(len(damaged))] = generator.randrange(256)
        write(tmp_path, {"student-a.zip": damaged, "student-b/dot.cu": "b"})
        assert answers(tmp_path)["student-b"] == "b"


def test_a_source_that_is_all_openings_is_read_quickly(tmp_path):
    write(
        tmp_path, {"dot.cu": "/* " * 100_000, "argmax.cu": '"\\' * 100_000 + "\n" + "# " * 100_000}
    )
    start = time.process_time()
    assert len(submission(tmp_path).answers) == 2
    assert time.process_time() - start < 20  # it takes minutes if each is searched for its end


A, B = {"dot.cu": "a"}, {"dot.cu": "b"}
BOTH = {"student-a": "a", "student-b": "b"}
FOLDERS = {"student-a/dot.cu": "a", "student-b/dot.cu": "b"}
REPOSITORIES = {"hw-1-student-a/dot.cu": "a", "hw-1-student-b/dot.cu": "b"}
CLONES = {**REPOSITORIES, "hw-1-student-a/.git/HEAD": "", "hw-1-student-b/.git/HEAD": ""}
ROSTER = (
    '\ufeff"identifier","github_username","github_id","name"\r\n"A, Student","Student-A",1,""\r\n'
)
EXPORTS = {
    "folders": (FOLDERS, BOTH),
    "one folder": ({"student-a/x/dot.cu": "a", "student-a/y/argmax.cu": ""}, {"student-a": "a"}),
    "one zip": (
        {"student-a.zip": zipped({"c/04-x/exercises/dot.cu": "a", "c/01-y/main.cu": ""})},
        {"student-a": "a"},
    ),
    "numbered students": ({"s-1.zip": zipped(A), "s-2.zip": zipped(B)}, {"s-1": "a", "s-2": "b"}),
    "downloaded twice": ({"s.zip": zipped(A), "s (1).zip": zipped(B)}, {"s": "b"}),
    "zip of the class": ({"all.zip": zipped(FOLDERS), "grades.csv": ""}, BOTH),
    "zip of a folder": ({"all.zip": zipped({f"all/{n}": t for n, t in FOLDERS.items()})}, BOTH),
    "zip of zips": (
        {"all.zip": zipped({"student-a.zip": zipped(A), "student-b.zip": zipped(B)})},
        BOTH,
    ),
    "like canvas": (
        {"student-a/hw_1_2_x.zip": zipped(A), "student-b/hw_1_2_x.zip": zipped(B)},
        BOTH,
    ),
    "canvas": (
        {"all.zip": zipped({"student-a_1_2_dot.cu": "a", "student-b_late_3_4_dot-2.cu": "b"})},
        BOTH,
    ),
    "namesakes": ({"s_1_5_dot.cu": "a", "s_2_6_w.zip": zipped(B)}, {"s (1)": "a", "s (2)": "b"}),
    "a text entry": ({"s_1_text.html": ""}, {"s": None}),
    "moodle": (
        {
            "Student Ä_1_assignsubmission_file/dot.cu": "a",
            "Student B_2_assignsubmission_file_dot.cu": "b",
            "Student B_2_assignsubmission_onlinetext_/onlinetext.html": "",
        },
        {"Student Ä": "a", "Student B": "b"},
    ),
    "repositories": (CLONES, BOTH),
    "plain repositories": ({**FOLDERS, "student-a/.git/HEAD": "", "student-b/.git/HEAD": ""}, BOTH),
    "cloned": ({f"hw-1-submissions/{n}": t for n, t in REPOSITORIES.items()}, BOTH),
    "roster from a spreadsheet": (
        {**CLONES, "classroom_roster.csv": "Identifier; GitHub_Username \rA; student-a\r;\r"},
        {"A": "a", "student-b": "b"},
    ),
    "roster": ({**CLONES, "classroom_roster.csv": ROSTER}, {"A, Student": "a", "student-b": "b"}),
}


@pytest.mark.parametrize("kind", EXPORTS)
def test_each_student_is_found_by_their_own_name(tmp_path, kind):
    files, expected = EXPORTS[kind]
    write(tmp_path / "class", files)
    assert answers(tmp_path / "class") == expected
    if not kind.startswith("one"):  # in a zip file, one student's folders may be students
        write(tmp_path, {"class.zip": zipped(files)})
        assert answers(tmp_path / "class.zip") == expected
