"""./lab grade: finding the answers, judging them, and writing the results."""

import csv
import io
import json
import os
import random
from pathlib import Path

import pytest

from cudalab import cli, install
from cudalab.commands import grade
from cudalab.exercises.course import find_exercises
from cudalab.exercises.starters import content_id
from cudalab.exercises.toolchain import Toolchain
from cudalab.grading.gradebook import Grade, as_csv, as_table, printable
from cudalab.grading.sandbox import why_unavailable
from cudalab.grading.submissions import Answer, choose_answer, find_sources

BUILD = Path(os.environ["LAB_BUILD_ROOT"])
SAXPY = find_exercises(name="saxpy")[0]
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


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)


def chosen(student):
    found = choose_answer(student, find_sources(student), "dot", content_id(b"starter\n"))
    return found and found[1]


@pytest.fixture
def lab_grade(tmp_path, monkeypatch, capsys):
    """Grades tmp_path with the build that is being tested, and leaves that build alone."""
    monkeypatch.setattr(install, "set_up", lambda *_: BUILD)
    monkeypatch.setattr(grade, "prepare", lambda build, _: Toolchain(build))

    def run(*options):
        assert cli.main(["grade", str(tmp_path), *options]) == 0
        return capsys.readouterr()

    return run


@pytest.mark.parametrize(
    "files",
    [
        {"a/b c/dot.cu": "mine\n"},
        {"Dot.CU": "\ufeffmine\r\n"},
        {"dot.cu": "mine\r", "copy/dot.cu": "mine\n"},
        {"dot.cu": "mine\n", "04-reduction/exercises/dot.cu": "starter\r\n"},
        {"old/dot.cu": "old\n", "04-reduction/exercises/dot.cu": "mine\n"},
        {"dot.cu": "mine\n", "c/04-reduction/exercises/solutions/dot.cu": "ours\n"},
        {"dot.cu": "mine\n", "04-reduction/traps/dot.cu": "trap\n", "empty/dot.cu": ""},
        {"dot.cu": "mine\n", "build/CMakeCache.txt": "", "build/x/dot.cu": "built\n"},
        {"dot.cu": "mine\n", "__MACOSX/dot.cu": "\0", ".ipynb_checkpoints/dot.cu": "old\n"},
    ],
)
def test_the_answer_is_found_however_it_was_handed_in(tmp_path, files):
    write(tmp_path, files)
    assert chosen(tmp_path) == Answer(b"mine\n")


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


def test_only_the_students_own_headers_go_with_the_answer(tmp_path):
    names = ["my/a.cuh", "../bob/b.cuh", "link/b.cuh", f"{tmp_path}/bob/b.cuh", "common/grid.hpp"]
    write(tmp_path, {"bob/b.cuh": "bob's", "bob/dot.cu": "bob's", "ann/unused.h": ""})
    write(tmp_path, {"ann/my/a.cuh": '#include "b.h"', "ann/my/b.h": '#include "a.cuh"'})
    write(tmp_path, {"ann/dot.cu": "".join(f'#include "{name}"\n' for name in names)})
    (tmp_path / "ann/link").symlink_to(tmp_path / "bob")
    assert [name for name, _ in chosen(tmp_path / "ann").headers] == ["my/a.cuh", "my/b.h"]


def test_any_name_stays_text_in_one_cell():
    generator = random.Random(1)
    letters = "=+-@ \t\r\n\"',;\x1b\x9b\udcffé＝a1"
    for _ in range(500):
        name = printable("".join(generator.choices(letters, k=generator.randint(1, 6))))
        grades = [Grade(name, "01-a", "x", "fail", "=one\ntwo", "x.cu")]
        _, row = csv.reader(io.StringIO(as_csv(grades).encode().decode()))
        assert row[0] in (name, f"'{name}")
        assert not row[0].strip().startswith(tuple("=+-@＝"))
        assert row[1:] == ["01-a", "x", "fail", "'=one two", "x.cu"]
        assert as_table(grades).replace("\n", "").isprintable()


def test_without_a_sandbox_it_refuses_unless_told(tmp_path, lab_grade, monkeypatch, capsys):
    write(tmp_path, {"007/saxpy.cu": ""})
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SystemExit, match="2"):
        lab_grade()
    assert "not installed" in capsys.readouterr().err
    said = lab_grade("--no-sandbox", "--csv", "--only", "saxpy")
    assert said.out.splitlines()[1:] == [
        '"\'007","01-vector-add","saxpy","fail","saxpy.cu is empty","saxpy.cu"'
    ]


def test_a_class_is_graded(tmp_path, lab_grade):
    if problem := why_unavailable():
        pytest.skip(problem)
    if not SAXPY.path(ours=True).exists():
        pytest.skip("this copy of the course has no solutions")
    right = SAXPY.path(ours=True).read_text()
    own_header = '#include "../../common/grid.hpp"\n#include "mine.cuh"\n'
    files = {
        "right/week 1/saxpy.cu": own_header,
        "right/week 1/mine.cuh": right,
        "windows/saxpy.cu": "\ufeff" + own_header.replace("\n", "\r\n"),
        "windows/mine.cuh": right.replace("\n", "\r\n"),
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
        "copies": "fail",
    }
    assert "ended before" in rows["pretends"]["reason"]
    assert "No such file" in rows["copies"]["reason"]
    assert "judged 3 of 3" in said.err
    assert SAXPY.path().stat().st_ctime_ns == before


def test_a_broken_compiler_gives_no_grades(tmp_path, lab_grade, monkeypatch):
    if not SAXPY.path(ours=True).exists():
        pytest.skip("this copy of the course has no solutions")
    write(tmp_path, {"ann/saxpy.cu": "// an answer"})
    monkeypatch.setattr(Toolchain, "compile_command", lambda *_: ["false"])
    with pytest.raises(SystemExit, match="no grades"):
        lab_grade("--no-sandbox")
