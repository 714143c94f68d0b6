import json
import unittest

from lesson_test import EDGE_SIZES, EMULATED, MAIN, LessonTest, by_name, gpu_only

DISTRIBUTIONS = ["uniform", "gaussian", "zero", "bucket", "staggered", "sorted", "reversed", "few"]
PLAIN = ["plain-recursive", "device-levels", "host-levels"]
PARALLEL = ["parallel-partition", "iterative", "multi-pivot"]
UNCHECKED = {"LAB_CHECK": "0"}


class Quicksort(LessonTest):
    def test_edge_sizes(self):
        for n in EDGE_SIZES:
            self.right("--n", n, "--seed", n, "--type", ["u32", "u64"][n % 2])

    def test_main_is_right_at_edge_sizes_and_refuses_too_many_keys(self):
        for n in [1, 2, 33, 2049]:
            result = self.call(n, program=MAIN)
            self.assertEqual(result.returncode, 0, result)
            self.assertRegex(result.stdout.decode(), f"Sorted {n} keys.* are right")
        self.refused(2**20 + 1, program=MAIN, saying="from 1 to 1048576")

    def test_many_keys_with_the_default_pool(self):
        n = "2^19" if EMULATED else "2^22"
        self.right("--n", n, steps=["parallel-partition", "multi-pivot"], env=UNCHECKED)

    def test_no_order_of_keys_is_quadratic(self):
        # A step that made no headway would run out of levels, and say so.
        for name in ["zero", "sorted", "reversed"]:
            n = "2^17" if EMULATED else "2^25"
            self.right("--n", n, "--distribution", name, steps=PARALLEL, env=UNCHECKED)

    def test_recursive_is_right_up_to_its_limit(self):
        for name in DISTRIBUTIONS:
            n = "2^16" if EMULATED else "2^20"
            self.right("--n", n, "--distribution", name, steps=["recursive"], env=UNCHECKED)
        self.refused("--n", "2^20+1", "--step", "recursive", saying="at most 2\\^20")
        self.refused("--n", "2^31+1", saying="too large")

    def test_the_plain_steps_sort_every_distribution(self):
        for name in DISTRIBUTIONS:
            n = 6007 if EMULATED else 60013
            self.right("--n", n, "--distribution", name, steps=PLAIN, env=UNCHECKED)
        self.refused("--n", "2^20+1", "--step", "plain-recursive", saying="at most 2\\^20")

    def sorted_or_reported(self, *arguments, saying, more=()):
        steps = [word for step in [*more, "recursive", *PARALLEL] for word in ("--step", step)]
        result = self.call(
            "--n", 50000, *arguments, *steps, "--repeats", 0, "--json", env=UNCHECKED
        )
        steps = by_name(json.loads(result.stdout))
        for step in steps.values():
            self.assertTrue(step["ok"] or saying in step["note"], step)
        self.assertEqual(result.returncode, 0 if all(step["ok"] for step in steps.values()) else 1)
        return steps

    @unittest.skipUnless(EMULATED, "emulator only: a full launch pool can stall a GPU")
    def test_a_tiny_pool_gives_a_sorted_result_or_a_report(self):
        steps = self.sorted_or_reported(
            "--pool", 1, saying="a launch from the device failed", more=PLAIN
        )
        self.assertIs(steps["plain-recursive"]["ok"], False)
        self.assertIs(steps["recursive"]["ok"], True)

    def test_bad_pivots_give_a_sorted_result_or_a_report(self):
        steps = self.sorted_or_reported("--pivots", "worst", saying="pivots were too poor")
        self.assertIs(steps["parallel-partition"]["ok"], False)

    @gpu_only
    def test_multi_pivot_with_each_number_of_levels(self):
        for n in [20_011, 100_003, 400_000, 400_001, 5_000_011]:
            for name, key in zip(DISTRIBUTIONS[::2] + ["few"], ["u32", "u64"] * 3):
                self.right("--n", n, "--distribution", name, "--type", key, steps=["multi-pivot"])

    @gpu_only
    def test_multi_pivot_reports_a_leaf_that_is_too_long(self):
        report = self.report("--n", "2^21", "--pivots", "worst", steps=["multi-pivot"], status=1)
        self.assertIn("pivots were too poor", by_name(report)["multi-pivot"]["note"])

    @gpu_only
    def test_huge_2_to_the_28_keys_of_32_bits(self):
        for name in DISTRIBUTIONS:
            self.right("--n", "2^28", "--distribution", name, steps=PARALLEL)

    @gpu_only
    def test_huge_2_to_the_28_keys_of_64_bits(self):
        for name in DISTRIBUTIONS:
            self.right("--n", "2^28", "--distribution", name, "--type", "u64", steps=PARALLEL)
