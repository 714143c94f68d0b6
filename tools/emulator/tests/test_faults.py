"""Each report names its fault, with the file, line, block and thread."""

from pathlib import Path

from lesson_test import LessonTest

SOURCE = Path(__file__).with_name("faults.cu").read_text().splitlines()


def line(label):
    (number,) = [i + 1 for i, text in enumerate(SOURCE) if text.endswith(f"// [{label}]")]
    return f"faults.cu:{number}"


class Faults(LessonTest):
    def reports(self, fault, *phrases, env=None):
        result = self.call(fault, env=env, timeout=20)
        self.assertEqual(result.returncode, 1, result)
        for phrase in phrases:
            self.assertIn(phrase, result.stderr.decode())

    def test_global_memory_out_of_bounds(self):
        where = "block (3,0,0), thread (4,0,0)"
        self.reports("overrun", "out of bounds", "byte 400 of 400", line("store"), where)
        self.reports("underrun", "out of bounds", "byte -4 of 400", line("store"))
        self.reports("use-after-free", "use after free", line("store"))
        self.reports("misaligned", "misaligned", line("wide"))

    def test_shared_memory_out_of_bounds(self):
        self.reports("shared-overrun", "shared memory (row)", line("shared"), "thread (32,0,0)")
        self.reports("dynamic-overrun", "out of bounds", line("dynamic"), "thread (8,0,0)")

    def test_races_within_a_block(self):
        self.reports("lost-in-block", "race within a block", line("lost"), "thread (1,0,0)")
        self.reports("missing-barrier", "race within a block", line("early"), line("late"))
        self.reports("overwrite", "race within a block", line("all read"), line("one writes"))
        self.reports("bytes", "race within a block", line("bytes"))

    def test_races_between_blocks(self):
        self.reports("lost-between-blocks", "race between blocks", line("lost"), "block (1,0,0)")
        self.reports("missing-fence", "race between blocks", line("fence"))

    def test_barriers_that_not_all_reach(self):
        self.reports(
            "barrier-in-branch", "not all threads reach", line("branch"), "(5,0,0) has ended"
        )
        self.reports("deadlock", "not all threads reach", line("deadlock"), env={"LAB_CHECK": "0"})

    def test_pointers_on_the_wrong_side(self):
        self.reports("host-pointer", "a host pointer", line("store"), "kernel store")
        self.reports("null-pointer", "a wild one", line("store"), env={"LAB_CHECK": "0"})
        self.reports("host-touch", "device memory touched by the host", line("touch"))

    def test_managed_memory_before_a_synchronize(self):
        self.reports("unsynchronized", "before a synchronize", line("unsynchronized"))
        self.assertEqual(self.call("unrelated-managed").returncode, 0)
        strict = {"LAB_CONCURRENT_MANAGED_ACCESS": "0", "LAB_CHECK": "0"}
        self.reports("unrelated-managed", "before a synchronize", line("unrelated"), env=strict)

    def test_a_leak(self):
        self.reports("leak", "a leak: 400 bytes of device memory", line("leak"))

    def test_fresh_memory_is_poisoned(self):
        self.assertEqual(self.call("fresh").stdout, b"-1 -1 -1\n")
