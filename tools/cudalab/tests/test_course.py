"""The manifest, and the rules that need no compiler."""

import random
import re
from dataclasses import replace

import pytest

from cudalab.cases import CaseError, mistakes, read_cases
from cudalab.exercises import answers, course, starters
from cudalab.exercises.course import find_exercises, read_manifest
from cudalab.exercises.demands import RULES
from cudalab.exercises.forbidden import BANS, search_text
from cudalab.exercises.large_size import Growth
from cudalab.exercises.measures import Measures
from cudalab.exercises.runner import Completed
from cudalab.exercises.starters import content_id
from cudalab.exercises.transcript import read_proof
from cudalab.project import ROOT


def test_the_manifest_lists_every_check_in_the_order_of_the_lessons():
    listed = [(exercise.lesson, exercise.name) for exercise in find_exercises()]
    checks = ROOT.glob("*/exercises/checks/*.cpp")
    assert sorted(listed) == sorted((check.parts[-4], check.stem) for check in checks)
    assert listed == sorted(listed, key=lambda pair: pair[0])


def test_the_files_and_traps_that_hints_name_exist():
    for exercise in find_exercises():
        hints = " ".join(exercise.hints)
        assert hints
        for file in re.findall(r"(?:steps|\d\d-[\w-]+)/[\w/]+\.\w+", hints):
            assert (ROOT / exercise.lesson / file).is_file() or (ROOT / file).is_file()
        for trap in re.findall(r"--trap ([\w-]+)", hints):
            assert (ROOT / exercise.lesson / "traps" / f"{trap.replace('-', '_')}.cu").is_file()


def test_the_instructors_page_lists_every_demand_and_ban():
    page = (ROOT / "docs/instructors.md").read_text()
    assert [key for key in [*RULES, *BANS] if f"`{key}`" not in page] == []


def test_a_case_changes_its_source_and_holds_a_verdict_to_its_words_and_lines(tmp_path):
    (tmp_path / "a.md").write_text("# A\n## one\n- replace: `b;`\n- with: `c;  // here`\n")
    (case,) = read_cases(tmp_path / "a.md")
    source = case.applied_to("a;\nb;\n")
    assert source == "a;\nc;  // here\n"
    with pytest.raises(CaseError, match="no `b;`"):
        case.applied_to("a;")
    for patterns, passes, said, expected in [
        (["race"], False, "a.cu:2: race", []),
        (["race"], False, "a.cu:1: race", ["line 2 of a.cu is not named"]),
        (["race"], False, "a.cu(2): typo", ["nothing matches race"]),
        (["race"], True, "a.cu:2: race", ["it should fail"]),
        ([], False, "", ["it should pass"]),
    ]:
        assert list(mistakes(patterns, passes, said, "a.cu", source)) == expected


def test_a_mistake_in_the_manifest_is_named(tmp_path, capsys):
    for text, message in [
        ("[dot]", "named after its lesson"),
        ("[04-a/dot]\nmax_atomic = 1", "[04-a/dot]: 'max_atomic' is not"),
        ("[04-a/dot]\nhint2 = Too soon.", "'hint2' is not"),
        ("[04-a/dot]\nmax_copies = nan", "must be a number"),
        ("[04-a/dot]\npoints = 2,5", "points must be a number from 0 up, not '2,5'"),
        ("[04-a/dot]\npartial_credit = 50", "from 0 to 1"),
        ("[04-a/dot]\nforbid = loops", "cannot forbid 'loops'"),
        ("[04-a/dot]\n[05-b/dot]", "another exercise has this name"),
        ("max_copies = 1", "no section headers"),
    ]:
        (tmp_path / "exercises.ini").write_text(text)
        with pytest.raises(SystemExit, match="2"):
            read_manifest(tmp_path / "exercises.ini")
        assert message in capsys.readouterr().err


def test_a_ban_is_found_in_code_but_not_in_comments_or_strings():
    harmless = [
        "// std::sort(a, b) isn't allowed",
        '/* #include "solutions/dot.cu"\n cudaMemcpy(a) */',
        'puts("qsort( \\" // thrust::sort(");',
        "char quote = '\"'; int big = 1'000, sorted = 0;",
        "cudaMemcpyAsync(a, b, n, cudaMemcpyDefault, stream);",
        "thrust::device_vector<int> v(thrust::counting_iterator(0), end);",
    ]
    banned = ["std :: sort(a, b);", "thrust::reduce(a, b);", '# include "../solutions/dot.cu"']
    bans = [BANS[name] for name in ("sorting", "host_waits", "library_algorithms")]
    generator = random.Random(1)
    for _ in range(200):
        before, after = ("\n".join(generator.choices(harmless, k=4)) + "\n" for _ in range(2))
        assert search_text(bans, before + after, "a.cu") == ""
        reason = search_text(bans, before + generator.choice(banned) + "\n" + after, "a.cu")
        assert reason.startswith(f"a.cu:{len(before.splitlines()) + 1}: ")


def test_the_kernel_that_does_the_work_decides_how_parallel_an_answer_is():
    def blocks(*kernels):
        fields = ("launches", "blocks", "instructions")
        return Measures(1, [dict(zip(fields, kernel)) for kernel in kernels], {}).blocks()

    assert blocks((1, 300, 9000), (1, 1, 500)) == 300  # one block finishes the job
    assert blocks((1, 300, 500), (1, 1, 9000)) == 1  # a large grid that does nothing
    assert blocks((300, 300, 9000)) == 1  # many launches of one block
    assert blocks() == 0


def test_the_large_size_is_past_a_fixed_grid_and_within_the_budget():
    def growth(threads, instructions_for_each=1, elements_for_a_thread=1):
        def at(n):
            kernel = {"launches": 1, "threads": threads or n}
            kernel["global_load_requests"] = kernel["global_store_requests"] = n // 32
            kernel["threads_that_load"] = min(threads or n, n // elements_for_a_thread)
            kernel["instructions"] = (threads or 0) // 4 + n * instructions_for_each
            return Measures(n, [kernel], {}, n)

        return Growth(at(5000), at(70_000), large=1_000_000, most=20_000_000)

    assert growth(None).large_size(0) == growth(1024).large_size(0) == 1_000_000
    generator = random.Random(1)
    for _ in range(100):
        threads, each = generator.randrange(70_000, 4_000_000), generator.choice([1, 2, 4])
        assert threads * each < growth(threads, 1, each).large_size(0) <= 20_000_000
        assert growth(threads).objection() == ""
    quadratic = growth(None)
    quadratic.counted.kernels[0]["instructions"] *= 20
    assert replace(quadratic, large=4_000_000).large_size(0) == 1_100_000
    assert "whatever the size" in growth(65535 * 1024).objection()
    assert 400_000 < growth(None, instructions_for_each=500).large_size(0) < 500_000
    assert growth(None, instructions_for_each=5000).large_size(0) == 0
    assert growth(None).large_size(printed_bytes=2 << 20) == 420_000


def test_a_pass_needs_both_the_token_and_status_0():
    line = '== right at every size (seed 1) secret {"large": 5, "most": 9}\n'
    assert read_proof(Completed(0, "", line), "secret") == {"large": 5, "most": 9}
    assert read_proof(Completed(1, "", line), "secret") is None
    assert read_proof(Completed(0, line, line), "another") is None
    assert read_proof(Completed(0, "", line[:-9]), "secret") is None


def test_a_section_with_no_points_and_an_older_demand_is_read(tmp_path):
    (tmp_path / "exercises.ini").write_text("[04-a/norm]\nmax_atomics_per_block = 1")
    (norm,) = read_manifest(tmp_path / "exercises.ini")
    assert (norm.points, norm.partial_credit) == (10, 0.5)
    assert norm.statements() == [
        "a block's atomic operations, in global and shared memory together, number at most 1"
    ]


def test_an_answer_is_found_in_the_lesson_that_its_exercise_has_left(tmp_path, monkeypatch):
    for module in answers, course, starters:
        monkeypatch.setattr(module, "ROOT", tmp_path)
    exercise = course.Exercise("09-new", "moved", (), (), ())
    monkeypatch.setattr(starters, "read_record", lambda: {exercise.source(): content_id(b"task")})
    old = tmp_path / "05-old/exercises/moved.cu"
    for path in old, exercise.path():
        path.parent.mkdir(parents=True)
        path.write_text("task")
    old.write_text("// In older words.\r\ntask\r\n")
    assert answers.own_answer(exercise).path == exercise.path()
    old.write_text("mine")
    assert answers.own_answer(exercise).path == old
    exercise.path().write_text("mine, begun again")
    assert answers.own_answer(exercise).path == exercise.path()


@pytest.mark.parametrize("name", ["transpose", "matmul"])
def test_an_answer_that_was_saved_in_lesson_05_is_still_the_one_judged(name, tmp_path, monkeypatch):
    monkeypatch.setattr(answers, "ROOT", tmp_path)
    monkeypatch.setattr(course.Exercise, "path", lambda self: tmp_path / self.source())
    old = tmp_path / f"05-julia/exercises/{name}.cu"
    old.parent.mkdir(parents=True)
    old.write_text("mine")
    for words in ["09"], [name], ["05", name], ["09", name], [str(old)]:
        assert old in [answer.path for answer in answers.named_answers(words)]


def test_an_indented_hash_is_part_of_a_hint(tmp_path):
    text = "# A comment.\n[04-a/dot]\nhint1 = Write\n  #include <cstdio>\n# Another.\n"
    (tmp_path / "exercises.ini").write_text(text)
    (exercise,) = read_manifest(tmp_path / "exercises.ini")
    assert exercise.hints[0].split() == ["Write", "#include", "<cstdio>"]
