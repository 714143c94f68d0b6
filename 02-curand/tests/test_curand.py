import csv

from lesson_test import EDGE_SIZES, LessonTest, gpu_only


class Curand(LessonTest):
    def test_edge_sizes_of_uniforms(self):
        for n in EDGE_SIZES:
            steps = self.right("--n", n, "--seed", n, "--blocks", 1 + n % 2)
            self.assertEqual([step["binned"] for step in steps.values()], [n] * 7)

    def test_edge_sizes_of_normals(self):
        for n in EDGE_SIZES:
            self.right("--n", n, "--seed", n, "--blocks", 1, "--distribution", "normal")

    def test_stateless_gives_the_same_bits_on_any_grid_and_backend(self):
        for blocks in [0, 1, 7, 100]:
            step = self.right("--n", 100003, "--blocks", blocks, steps=["stateless"])["stateless"]
            self.assertEqual(step["checksum"], "4594976732102849224")

    def test_sobol_points_fill_every_cell(self):
        self.right("--n", 1, "--points", "points.csv", steps=["sobol"])
        with open(self.folder / "points.csv") as file:
            rows = list(csv.DictReader(file))
        cells = {"sobol": set(), "philox": set()}
        for row in rows:
            cells[row["generator"]].add((int(float(row["x"]) * 32), int(float(row["y"]) * 16)))
        self.assertEqual(len(cells["sobol"]), 512)
        self.assertLess(len(cells["philox"]), 400)

    @gpu_only
    def test_huge_count_past_2_to_the_32(self):
        report = self.report("--n", "2^32+1", steps=["stored-state", "stateless", "sobol"])
        self.assertEqual([step.get("ok") for step in report["steps"]], [True, True, None])
        self.assertIn("start over", report["steps"][2]["skipped"])
