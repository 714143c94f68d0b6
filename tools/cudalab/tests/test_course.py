"""The manifest, and the rules that need no compiler."""

import random
import re

import pytest

from cudalab.exercises.course import find_exercises, read_manifest
from cudalab.exercises.forbidden import BANS, search_text
from cudalab.exercises.measures import Measures
from cudalab.exercises.runner import Completed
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


def test_a_mistake_in_the_manifest_is_named(tmp_path, capsys):
    for text, message in [
        ("[dot]", "named after its lesson"),
        ("[04-a/dot]\nmax_atomic = 1", "[04-a/dot]: 'max_atomic' is not"),
        ("[04-a/dot]\nhint2 = Too soon.", "'hint2' is not"),
        ("[04-a/dot]\nmax_copies = nan", "must be a number"),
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


def test_a_pass_needs_both_the_token_and_status_0():
    line = '== right at every size (seed 1) secret {"elements": 5, "counts": '
    line += '{"kernels": [], "copies": {}}}\n'
    assert read_proof(Completed(0, "", line), "secret").elements == 5
    assert read_proof(Completed(1, "", line), "secret") is None
    assert read_proof(Completed(0, line, line), "another") is None
    assert read_proof(Completed(0, "", line[:-9]), "secret") is None


def test_an_indented_hash_is_part_of_a_hint(tmp_path):
    text = "# A comment.\n[04-a/dot]\nhint1 = Write\n  #include <cstdio>\n# Another.\n"
    (tmp_path / "exercises.ini").write_text(text)
    (exercise,) = read_manifest(tmp_path / "exercises.ini")
    assert exercise.hints[0].split() == ["Write", "#include", "<cstdio>"]
