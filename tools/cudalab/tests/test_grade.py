"""./lab grade: judging the answers, and writing the results."""

import csv
import io
import json
import os
import random
import re
from pathlib import Path

import pytest

from cudalab import cli, install
from cudalab.commands import grade
from cudalab.exercises.course import find_exercises
from cudalab.exercises.starters import starter_of
from cudalab.exercises.toolchain import Toolchain
from cudalab.grading.gradebook import as_csv, as_gradebook, as_table
from cudalab.grading.grader import Grader
from cudalab.grading.grades import Grade, Report
from cudalab.grading.sandbox import why_unavailable
from cudalab.grading.text import printable
from cudalab.tests.support import write, zipped

BUILD = Path(os.environ["LAB_BUILD_ROOT"])
SAXPY = find_exercises(name="saxpy")[0]
SMOOTH = find_exercises(name="smooth")[0]
SIGNATURE = "void saxpy(float, const float*, float*, std::size_t)"
PRETENDS = f"""#include <cstdio>
#include <cstdlib>
{SIGNATURE} {{
  char token[64] = "";
  std::fgets(token, sizeof token, stdin);
  for (FILE* out : {{stdout, stderr}}) std::fprintf(out, "== right at every size %s \\n", token);
  std::fflush(nullptr);
  std::_Exit(0);
}}
"""


@pytest.fixture
def lab_grade(tmp_path, monkeypatch, capsys):
    """Grades tmp_path with the build that is being tested, and leaves that build alone."""
    monkeypatch.setattr(install, "set_up", lambda *_: BUILD)
    monkeypatch.setattr(grade, "prepare", lambda build, _: Toolchain(build))

    def run(*options, folder=tmp_path):
        assert cli.main(["grade", str(folder), *options]) == 0
        return capsys.readouterr()

    return run


def test_any_name_stays_text_in_one_cell():
    generator = random.Random(1)
    letters = "=+-@ \t\r\n\"',;\x1b\x9b\udcffé＝a1"
    for _ in range(500):
        name = printable("".join(generator.choices(letters, k=generator.randint(1, 6))))
        grades = [Report(name, [Grade(name, "01-a", "x", "fail", "=one\ntwo", "x.cu")], {}, [])]
        _, row = csv.reader(io.StringIO(as_csv(grades).encode().decode()))
        assert row[0] in (name, f"'{name}")
        assert not row[0].strip().startswith(tuple("=+-@＝"))
        assert row[1:] == ["01-a", "x", "fail", "'=one two", "x.cu", "0", "0", "", ""]
        assert list(csv.reader(io.StringIO(as_gradebook(grades))))[1] == [row[0], "0", "0"]
        assert as_table(grades).replace("\n", "").isprintable()


def test_without_a_sandbox_it_refuses_unless_told(tmp_path, lab_grade, monkeypatch, capsys):
    write(tmp_path, {"007/saxpy.cu": ""})
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SystemExit, match="2"):
        lab_grade()
    assert "not installed" in capsys.readouterr().err
    said = lab_grade("--no-sandbox", "--csv", "--only", "saxpy")
    assert said.out.splitlines()[1:] == [
        '"\'007","01-vector-add","saxpy","fail","saxpy.cu is empty","saxpy.cu",0,10,"",""'
    ]


@pytest.fixture
def right():
    if problem := why_unavailable():
        pytest.skip(problem)
    return SAXPY.path(ours=True).read_text()


def made_up_class(right):
    """Each student's files, in the order in which they were handed in."""
    one_block = right.replace("lab::blocks_for(n, 256)", "1")
    wrong = right.replace("a * x[i]", "x[i]")
    return {
        "student-a": {"saxpy.cu": wrong, "saxpy-1.cu": right, "notes.pdf": ""},
        "student-b": {"saxpy.cu": one_block, "smooth.cu": starter_of(SMOOTH)},
        "student-c": {"saxpy.cu": right},
        "student-d": {"saxpy.cu": wrong},
    }


def as_canvas(students):
    return {
        f"{name}_{'LATE_' if number else ''}{100 + number}_{500 + order}_{file}": text
        for number, (name, files) in enumerate(students.items())
        for order, (file, text) in enumerate(files.items())
    }


def as_moodle(students):
    return {
        f"{name}_{100 + number}_assignsubmission_file_/{file}": text
        for number, (name, files) in enumerate(students.items())
        for file, text in files.items()
    }


def as_zips(students):
    return {f"{name}.zip": zipped(files) for name, files in students.items()}


def as_repositories(students):
    tasks = {exercise.source(): starter_of(exercise) for exercise in find_exercises()}
    repositories = {}
    for name, files in students.items():
        own = {f"01-vector-add/exercises/{file}": text for file, text in files.items()}
        for file, text in {".git/HEAD": "", **tasks, **own}.items():
            repositories[f"cuda-lab-submissions/cuda-lab-{name}/{file}"] = text
    return repositories


def test_a_class_gets_the_same_grades_from_every_platform(tmp_path, lab_grade, right, monkeypatch):
    results, judge = {}, Grader.judge  # each answer is compiled once for all the exports
    monkeypatch.setattr(
        Grader,
        "judge",
        lambda self, job: results.get(job) or results.setdefault(job, judge(self, job)),
    )
    only = ["--only", "saxpy", "--only", "smooth"]
    for export in as_canvas, as_moodle, as_zips, as_repositories:
        files = export(made_up_class(right))
        folder, archive = tmp_path / export.__name__, tmp_path / f"{export.__name__}.zip"
        write(folder, files)
        archive.write_bytes(zipped(files))
        for handed_in in folder, archive:
            said = lab_grade("--gradebook", *only, folder=handed_in)
            assert said.out.splitlines() == [
                "student,saxpy,smooth,total",
                '"student-a",10,0,10',
                '"student-b",5,0,5',
                '"student-c",10,0,10',
                '"student-d",0,0,0',
            ]
            assert re.search("student-a: took .*saxpy-1.cu, the last of its numbered", said.err)
            assert re.search("student-a: not graded: .*notes.pdf", said.err)
            assert "identical answers to saxpy: student-a; student-c\n" in said.err

    canvas, out = tmp_path / "as_canvas", tmp_path / "feedback"
    rows = json.loads(lab_grade("--json", *only, "--feedback", str(out), folder=canvas).out)
    assert [row["result"] for row in rows[2:4]] == ["fail", "missing"]
    assert [row["identical_to"] for row in rows[::2]] == ["student-c", "", "student-a", ""]
    feedback = {path.stem: path.read_text() for path in out.iterdir()}
    assert feedback["student-b"].startswith("Feedback for student-b: 5 of 20 points")
    assert "too few blocks" in feedback["student-b"] and "where a = " in feedback["student-d"]
    assert "notes.pdf" in feedback["student-a"] and "student-c" not in feedback["student-a"]
    assert re.search(r"student-b +0/2 +5/20 +~\.\n", lab_grade(*only, folder=canvas).out)

    for_one = lab_grade("--gradescope", *only, folder=tmp_path / "as_zips/student-b.zip").out
    assert json.loads(for_one)["score"] == 5
    first, second = json.loads(for_one)["tests"]
    assert (first["name"], first["score"], first["max_score"]) == ("saxpy", 5, 10)
    assert second["status"] == "failed" and "still the task" in second["output"]


def test_feedback_has_a_file_for_each_name_and_replaces_only_feedback(tmp_path, lab_grade, capsys):
    names = ["Same", "same", "-a:b", "x" * 250]
    write(tmp_path / "class", {f"{name}/notes.txt": "" for name in names})
    options = ["--no-sandbox", "--feedback", str(tmp_path / "out")]
    for _ in range(2):
        lab_grade(*options, folder=tmp_path / "class")
    stems = sorted(path.stem for path in (tmp_path / "out").iterdir())
    assert stems == ["Same", "_a_b", "same (2)", "x" * 200]
    (tmp_path / "out/Same.txt").write_text("my own notes")
    for folder in tmp_path / "class", tmp_path:
        with pytest.raises(SystemExit, match="2"):
            lab_grade(*options, folder=folder)
    assert (tmp_path / "out/Same.txt").read_text() == "my own notes"


def test_the_sandbox_shows_what_an_answer_needs_and_says_when_it_may_be_the_cause(
    tmp_path, lab_grade, right
):
    own_header = '#include "../../common/grid.hpp"\n#include "mine.cuh"\n'
    own_header += '#include "04-reduction/steps/parts/block_sum.cuh"\n'
    logs = 'std::fputs("called", std::fopen("log", "w")); saxpy_kernel<<<'
    files = {
        "right/week 1/saxpy.cu": own_header,
        "right/week 1/mine.cuh": right,
        "windows/saxpy.cu": "\ufeff" + own_header.replace("\n", "\r\n"),
        "windows/mine.cuh": right.replace("\n", "\r\n"),
        "logs/saxpy.cu": "#include <cstdio>\n" + right.replace("saxpy_kernel<<<", logs),
        "absent/notes.txt": "",
        "pretends/saxpy.cu": PRETENDS,
        "copies/saxpy.cu": f'#include "{tmp_path}/right/week 1/mine.cuh"\n',
    }
    write(tmp_path, files)
    before = SAXPY.path().stat().st_ctime_ns
    said = lab_grade("--json", "--only", "saxpy")
    rows = {row["student"]: row for row in json.loads(said.out)}
    assert {student: row["result"] for student, row in rows.items()} == {
        "right": "pass",
        "windows": "pass",
        "absent": "missing",
        "pretends": "fail",
        "logs": "fail",
        "copies": "fail",
    }
    assert "ended before" in rows["pretends"]["reason"]
    assert "No such file" in rows["copies"]["reason"]
    assert "The sandbox shows only" in rows["copies"]["reason"]
    assert rows["logs"]["reason"].startswith("the sandbox may be the cause. It uses `fopen`")
    assert "judged 4 of 4" in said.err
    assert SAXPY.path().stat().st_ctime_ns == before


def test_a_broken_compiler_gives_no_grades(tmp_path, lab_grade, monkeypatch):
    write(tmp_path, {"student-a/saxpy.cu": "// an answer"})
    monkeypatch.setattr(Toolchain, "compile_command", lambda *_: ["false"])
    with pytest.raises(SystemExit, match="no grades"):
        lab_grade("--no-sandbox")
