import unittest

from lesson_test import EDGE_SIZES, LessonTest, by_name, gpu_only


class VectorAdd(LessonTest):
    def test_edge_sizes(self):
        for n in [*EDGE_SIZES, 3]:
            self.assertGreaterEqual(len(self.right("--n", n, "--seed", n)), 8)

    def test_pieces_on_streams_cover_the_array(self):
        self.right("--n", 4 * 2**22 + 5, steps=["pinned-overlap"], env={"LAB_CHECK": "0"})

    def test_opencl_rounds_the_global_size_up(self):
        (step,) = self.report("--n", 1000, steps=["opencl"])["steps"]
        if "skipped" in step:
            self.skipTest(step["skipped"])
        self.assertIs(step["ok"], True)
        self.assertTrue(step["device"])

    def test_without_an_opencl_platform_the_other_steps_run(self):
        hidden = {"OCL_ICD_VENDORS": str(self.folder), "OCL_ICD_FILENAMES": ""}
        report = self.report("--n", 1000, env=hidden)
        (skipped,) = [step for step in report["steps"] if "skipped" in step]
        self.assertRegex(skipped["skipped"], "no OpenCL platform .error -1001|not installed")
        self.assertEqual(len(by_name(report)), 8)

    def test_a_size_that_does_not_fit_is_refused(self):
        self.refused("--n", "2^40", "--step", "vectorized", saying="needs 12288.* GiB.*is free")

    @gpu_only
    def test_huge_array_past_2_to_the_31(self):
        self.right(
            "--n", "2^31+1", steps=["one-per-thread", "strided", "grid-stride", "vectorized"]
        )

    @gpu_only
    def test_the_host_pointer_trap_faults_or_says_why_it_did_not(self):
        shown = " ".join(self.call("--trap", "host-pointer").stdout.decode().split())
        self.assertRegex(shown, "illegal memory access|can reach pageable memory")

    @gpu_only
    def test_with_no_gpu_the_program_gives_advice(self):
        with self.assertRaisesRegex(unittest.SkipTest, "driver.*cpu preset"):
            self.call(env={"CUDA_VISIBLE_DEVICES": ""})
