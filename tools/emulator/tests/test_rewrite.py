import random
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
from rewrite import RewriteError, rewrite

USER = '# 1 "mine.cu"\n'


class Rewrite(unittest.TestCase):
    def test_text_that_only_looks_like_cuda_is_left_alone(self):
        text = (
            USER
            + 'auto a = "k<<<1, 1>>>()"; auto b = R"x(")<<<)x"; char c = \'"\'; int d = 1\'000;\n'
            "template <> auto operator<<<int>(int);\n"
            '# 1 "theirs.h" 1 3\nk<<<1, 1>>>();\n'
        )
        self.assertEqual(rewrite(text), text)

    def test_lines_keep_their_numbers_however_the_code_is_folded(self):
        words = (
            "__emulator_global__ void __emulator_bounds__( 64 ) k ( int* p ) { "
            "__emulator_shared__ Pair<int, int> a [ 1 << 2 ] , b ; FIRST ; } "
            "void f ( ) { k <<< g<h<int>>( ) , 8 >> 1 >>> ( thrust::min( 1 , 2 ) ) ; SECOND ; }"
        ).split()
        generator = random.Random(1)
        for _ in range(100):
            text = USER + "".join(word + generator.choice(" \n") for word in words)
            result = rewrite(text)
            self.assertNotRegex(result, "<<<|__emulator_")
            self.assertRegex(result, "auto& a = .*auto& b = ")
            for mark in ["FIRST", "SECOND"]:
                self.assertEqual(result.split(mark)[0].count("\n"), text.split(mark)[0].count("\n"))

    def test_a_broken_launch_is_an_error_with_its_line(self):
        with self.assertRaisesRegex(RewriteError, "mine.cu:2: error: expected >>>"):
            rewrite(USER + "void f() {\n k<<<1, 1>>(); }")
