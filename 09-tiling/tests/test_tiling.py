import random

from lesson_test import EMULATED, MAIN, LessonTest, by_name, gpu_only


class Tiling(LessonTest):
    def right_at(self, m, n, k, **options):
        return self.right("--m", m, "--n", n, "--k", k, "--seed", m + n + k, **options)

    def test_sizes_around_the_tiles(self):
        for n in [1, 2, 31, 33, 64, 129, *([] if EMULATED else [1023, 1024, 1025, 4099])]:
            self.right_at(n, n, n)

    def test_thin_shapes(self):
        long = 1001 if EMULATED else 1000000
        for shape in [(1, 1, long), (1, long, 1), (long, 1, 1), (3, long, 8), (long, 8, 3)]:
            self.right_at(*shape)

    def test_random_shapes(self):
        pick = random.Random(9)
        for _ in range(4 if EMULATED else 20):
            self.right_at(*(pick.randint(1, 150 if EMULATED else 3000) for _ in range(3)))

    def test_n_alone_gives_squares(self):
        report = self.report("--n", 5, steps=["per-element"])
        self.assertEqual((report["shape"], report["n"]), ("5 x 5 times 5 x 5", 125))
        report = self.report("--n", 5, "--k", 2, steps=["per-element"])
        self.assertEqual(report["shape"], "5 x 2 times 2 x 5")

    def test_mma_is_right_or_says_why_it_cannot_run(self):
        report = self.report("--n", 20, steps=["mma"])
        if not by_name(report):
            self.assertIn("compute capability 8.0", report["steps"][0]["skipped"])
            self.skipTest(report["steps"][0]["skipped"])
        self.assertIs(by_name(report)["mma"]["ok"], True)

    def test_main_is_right_at_edge_sizes(self):
        for n in [1, 33, 65]:
            result = self.call(n, program=MAIN)
            self.assertEqual(result.returncode, 0, result)
            self.assertIn(f"two {n} x {n} matrices, and all three", result.stdout.decode())

    def test_bad_input_is_refused(self):
        self.refused("--m", 0, saying="too small")
        self.refused("--k", 1000001, saying="too large")
        self.refused("--n", 1000000, saying="needs .* of device memory", timeout=60)

    @gpu_only
    def test_huge_matrices_past_2_to_the_32_elements(self):
        self.right_at(65600, 65601, 3)
