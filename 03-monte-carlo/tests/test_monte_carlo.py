import math
import os
import pty
import re

from lesson_test import EDGE_SIZES, MAIN, LessonTest, gpu_only


class MonteCarlo(LessonTest):
    def test_main_prints_the_integral_and_its_error_bar(self):
        for n in [256, 257, 20003]:
            result = self.call(n, program=MAIN)
            self.assertEqual(result.returncode, 0, result)
            self.assertEqual(len(re.findall(r"1\.\d+ \+- ", result.stdout.decode())), 3, result)
            self.assertIn("1.0453013081: right", result.stdout.decode())
        self.refused(255, program=MAIN, saying="at least 256 samples")

    def test_edge_sizes(self):
        for n in EDGE_SIZES[1:]:
            integrand = ["nested-root", "pi", "gauss3d"][n % 3]
            for step in self.right("--n", n, "--integrand", integrand).values():
                self.assertLessEqual(step["samples"], n)

    def test_no_sample_is_lost_or_taken_twice(self):
        for n in [1, 3, 1025, 5003]:
            steps = self.right("--n", n, "--integrand", "one", "--from", -2, "--to", 6)
            self.assertEqual([step["value"] for step in steps.values()], [8] * 9)
            self.assertEqual(steps["fused"]["samples"], n)

    def test_other_intervals(self):
        for low, high in [(1, 3), (0, 1e-5), (1e6, 1e6 + 2), (0, 1e9)]:
            self.right("--n", 4000, "--from", low, "--to", high)

    def test_the_interval_includes_rounding(self):
        for step in self.right("--from", "1e6", "--to", 1000001).values():
            value, width = re.match(r"(\S+) \+- (\S+),", step["note"]).groups()
            self.assertEqual(float(value), float(f"{step['value']:.13g}"))
            self.assertGreaterEqual(float(width), step["half_width_95"])
            self.assertLessEqual(abs(step["error"]), 2 * step["half_width_95"], step)

    def test_a_tiny_sample_says_that_it_has_no_interval(self):
        for n in [1, 2, 10, 100]:
            for step in self.right("--integrand", "pi", "--n", n).values():
                self.assertIn("no interval (too few samples)", step["note"])
                self.assertEqual(step["half_width_95"], "nan")

    def test_bad_intervals_are_refused(self):
        self.refused("--n", 0, saying="too small")
        self.refused("--from", -1, saying="not defined")
        self.refused("--from", 2, saying="less than")
        self.refused("--from", 1, "--to", "1.00000001", saying="narrower")
        self.refused("--to", "nan", saying="not one number")
        self.refused("--to", "1,5", saying="not one number")
        self.refused("--integrand", "xy", "--to", 2, saying="one dimension")

    def test_sobol_gives_each_axis_its_own_dimension(self):
        step = self.right("--n", "2^16", "--integrand", "xy", steps=["sobol"])["sobol"]
        self.assertAlmostEqual(step["value"], 0.25, delta=2e-4)

    def test_better_methods_have_smaller_errors(self):
        steps = self.right("--n", "2^16", steps=["fused", "importance", "sobol", "stratified"])
        error = {name: step["standard_error"] for name, step in steps.items()}
        self.assertLess(error["importance"], error["fused"] / 10)
        self.assertLess(error["sobol"], error["fused"] / 10)
        self.assertLess(error["stratified"], error["sobol"] / 2)
        self.assertLess(error["stratified"], error["importance"] / 4)

    def test_each_step_takes_the_samples_that_an_error_needs(self):
        steps = self.right("--error", "3e-3", "--n", "2^20")
        # Plain sampling has a standard deviation of 0.279, so it needs (1.96 * 0.279 / 3e-3)^2.
        for name in ["per-thread", "plain-fused", "fused", "cpu", "library"]:
            self.assertIn(steps[name]["samples"], [2**15, 2**16])
            self.assertLess(steps[name]["half_width_95"], 3.1e-3)
        for name in ["plain-stratified", "stratified", "importance", "sobol"]:
            self.assertLessEqual(steps[name]["samples"], 2**13)

    def test_a_step_that_cannot_reach_an_error_says_so(self):
        for limits in [["--error", "1e-9"], ["--error", "1e-4", "--n", 1000]]:
            (step,) = self.report(*limits, steps=["fused"])["steps"]
            self.assertIn("does not reach", step["skipped"])
        self.refused("--error", 0, saying="more than 0")

    def test_stratified_uses_a_whole_cube(self):
        for n, side in [(4 * 10**3, 10), (4 * 10**3 - 1, 9)]:
            steps = self.right("--n", n, "--integrand", "gauss3d", steps=["stratified"])
            self.assertEqual(steps["stratified"]["samples"], 4 * side**3)

    @gpu_only
    def test_stratified_reaches_eleven_digits(self):
        step = self.right("--n", "2^30", steps=["stratified"])["stratified"]
        self.assertAlmostEqual(step["value"], 1.0453013081391912, delta=1e-11)

    @gpu_only
    def test_long_sums_of_nearly_equal_samples_stay_inside_their_intervals(self):
        for low, high in [(1e6, 1e6 + 1), (1e9 - 1000, 1e9), (0.3, 0.300001)]:
            for step in self.right("--n", "2^30", "--from", low, "--to", high).values():
                self.assertLessEqual(abs(step["error"]), 2 * step["half_width_95"], step)

    @gpu_only
    def test_five_billion_samples(self):
        steps = ["per-thread", "fused", "stratified", "sobol", "library"]
        for step in self.right("--n", "5e9", "--integrand", "pi", steps=steps).values():
            self.assertAlmostEqual(step["value"], math.pi, delta=1.2e-4)
        table = self.call("--n", "5e9", "--integrand", "one", "--step", "fused").stdout
        self.assertRegex(table.decode(), "(?s)5000000000 samples.*right.* 1 \\+- 1.1e-06")

    @gpu_only
    def test_progress_is_shown_on_a_terminal_only(self):
        arguments = ["--n", "2^37", "--step", "fused", "--repeats", 0]
        self.assertEqual(self.call(*arguments).stderr, b"")
        screen, terminal = pty.openpty()
        with open(screen, "rb", 0) as screen, open(terminal, "wb", 0) as terminal:
            os.set_blocking(screen.fileno(), False)
            self.call(*arguments, stderr=terminal)
            self.assertIn(b"\r 50%", screen.read(4096) or b"")
