import json
import random
import resource

from lesson_test import EMULATED, MAIN, LessonTest, gpu_only
from png_reader import decode


class Julia(LessonTest):
    def picture(self, width, height, *arguments, **options):
        self.right(
            "--width", width, "--height", height, "--output", "julia.png", *arguments, **options
        )
        rows = decode((self.folder / "julia.png").read_bytes())
        self.assertEqual((len(rows[0]), len(rows)), (width, height))
        return rows

    def test_edge_sizes(self):
        for width, height in [
            (1, 1),
            (2, 31),
            (33, 2),
            (1023, 1),
            (3, 1024),
            (1025, 33),
            (127, 131),
        ]:
            self.picture(width, height)

    def test_the_longest_sides(self):
        side = 70000 if EMULATED else 1000000  # more rows than one grid may have
        self.picture(1, side, "--samples", 1, env={"LAB_CHECK": "0"})
        self.picture(side, 1, "--samples", 1, env={"LAB_CHECK": "0"})

    def test_counts_equal_the_cpu_on_seeded_views(self):
        generator = random.Random(5)
        for _ in range(10):
            c, center = (f"{generator.uniform(-1, 1)},{generator.uniform(-1, 1)}" for _ in range(2))
            self.right(
                "--width",
                45,
                "--height",
                37,
                "--c",
                c,
                "--center",
                center,
                "--zoom",
                10 ** generator.uniform(-2, 7),
                "--max-iter",
                generator.randint(1, 99),
            )
        self.right("--width", 45, "--height", 37, "--c", "-100,100", "--zoom", 0.05)

    def test_with_c_zero_the_set_is_a_round_disc_at_any_aspect(self):
        for width, height in [(150, 90), (90, 150)]:
            rows = self.picture(width, height, "--c", "0,0", "--center", "0.3,0.2", "--samples", 1)
            for y, row in enumerate(rows):
                for x, pixel in enumerate(row):
                    z = complex(0.3, 0.2) + complex(x - (width - 1) / 2, (height - 1) / 2 - y) / 30
                    self.assertEqual(pixel == (0, 0, 0), abs(z) < 1, (x, y))

    def test_colours_are_smooth_and_edges_are_blended(self):
        (row,) = self.picture(
            400, 1, "--c", "0,0", "--center", "1.5,0", "--zoom", 1400, "--palette", "grey"
        )
        self.assertGreater(len(set(row)), 20)
        self.assertLessEqual(max(abs(a[0] - b[0]) for a, b in zip(row, row[1:])), 1)
        edge = ["--c", "0,0", "--center", "0.9999,0", "--zoom", 100]
        self.assertEqual(self.picture(1, 1, *edge, "--samples", 1), [[(0, 0, 0)]])
        self.assertNotEqual(self.picture(1, 1, *edge, "--samples", 4), [[(0, 0, 0)]])

    def test_a_deep_zoom_goes_to_double(self):
        view = ["--width", 64, "--height", 1, "--c", "0,0", "--center", "1,0", "--samples", 1]
        self.assertEqual(self.report(*view, "--output", "/dev/null")["precision"], "float")
        self.assertEqual(self.report(*view, "--zoom", "1e12")["precision"], "double")
        (row,) = decode((self.folder / "julia.png").read_bytes())
        self.assertEqual([pixel == (0, 0, 0) for pixel in row], [True] * 32 + [False] * 32)
        self.refused(*view, "--zoom", "1e15", saying="past what double precision can draw")

    def test_bad_input_is_refused_before_any_work(self):
        self.refused("--width", 32768, "--height", 32768, saying="2\\^28 pixels", timeout=10)
        self.refused("--width", 0, saying="too small")
        self.refused("--c", "-0,8,0,156", saying="RE,IM")
        self.refused("--c", "nan,0", saying="RE,IM")
        self.refused("--palette", "plaid", saying="dusk")
        self.refused("--output", "no/such/folder.png", saying="cannot write")
        for name in ["b.jpg", "b.JPEG", "b.png.webp"]:
            self.refused("--width", 16384, "--output", name, saying="only PNG", timeout=10)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_failed_write_is_an_error_and_keeps_the_old_picture(self):
        small = ["--width", 100, "--height", 100, "--repeats", 0]
        self.assertEqual(self.call(*small, "--output", "/dev/full").returncode, 1)
        (self.folder / "julia.png").write_text("old")
        for output in [[], ["--output", "julia.png"]]:
            result = self.call(
                *small,
                *output,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
            )
            self.assertIn(b"File too large", result.stderr)
            self.assertEqual([path.read_text() for path in self.folder.iterdir()], ["old"])

    def test_with_no_output_named_no_other_picture_is_replaced(self):
        def draw(*arguments):
            return self.report("--width", 20, "--height", 10, *arguments)["output"]

        self.assertEqual(draw(), "julia.png")
        first = (self.folder / "julia.png").read_bytes()
        self.assertEqual(draw(), "julia.png")
        (self.folder / "julia-2.png").symlink_to("elsewhere")
        self.assertEqual(draw("--palette", "fire"), "julia-3.png")
        self.assertEqual(draw("--palette", "fire"), "julia-3.png")
        said = self.call(32, program=MAIN).stdout.decode()
        self.assertIn("Wrote julia-4.png", said)
        rows = decode((self.folder / "julia-4.png").read_bytes())
        self.assertEqual((len(rows[0]), len(rows)), (32, 18))
        self.assertEqual((self.folder / "julia.png").read_bytes(), first)
        self.assertFalse((self.folder / "elsewhere").exists())
        self.assertEqual(draw("--palette", "moss", "--output", "julia.png"), "julia.png")
        self.assertNotEqual((self.folder / "julia.png").read_bytes(), first)

    def test_a_picture_is_the_same_in_one_launch_or_many(self):
        # In double, at a million iterations, a launch takes 4294 pixels. All these escape early.
        view = ["--c", "0,0", "--center", "1.00001,0", "--zoom", 3e6, "--samples", 1]
        one = self.picture(300, 20, *view, "--max-iter", 100)
        self.assertGreater(len(set(one[0])), 20)
        self.assertEqual(self.picture(300, 20, *view, "--max-iter", 1000000), one)

    def test_naming_a_file_only_draws_and_claims_no_more_than_it_checked(self):
        def only_draw(width, height):
            result = self.call("--width", width, "--height", height, "--output", "a.png", "--json")
            (row,) = json.loads(result.stdout)["steps"]
            self.assertEqual((result.returncode, row["name"]), (0, "picture"))
            drawn = decode((self.folder / "a.png").read_bytes())
            self.assertEqual(drawn, self.picture(width, height, steps=["unrolled"]))
            return row

        self.assertIs(only_draw(31, 17)["ok"], True)
        self.assertIsNone(only_draw(101, 67)["ok"])
        discarded = self.call("--width", 9, "--height", 7, "--output", "/dev/null", "--json")
        self.assertEqual(len(json.loads(discarded.stdout)["steps"]), 4)

    def test_every_count_of_samples_matches_the_cpu(self):
        for samples in range(1, 9):
            self.picture(19, 11, "--samples", samples, "--max-iter", 5 * samples, steps=["cpu"])

    def test_the_picture_can_go_down_a_pipe(self):
        self.assertEqual(
            len(decode(self.call("--width", 9, "--height", 7, "--output", "-").stdout)), 7
        )

    @gpu_only
    def test_huge_picture_at_the_limit(self):
        self.right(
            "--width",
            16384,
            "--height",
            16384,
            "--max-iter",
            12,
            "--zoom",
            0.05,
            "--samples",
            1,
            steps=["tiles", "unrolled"],
        )
        self.assertEqual((self.folder / "julia.png").read_bytes()[16:24], b"\0\0\x40\0" * 2)
