import json
import os
import random
import resource
import signal
import struct
import subprocess
import time

from lesson_test import PROGRAM, LessonTest

FILE_TO_FILE = ["--input", "in.txt", "--output", "out.txt"]


class Files(LessonTest):
    def sort(self, data, *arguments):
        (self.folder / "in.txt").write_bytes(data)
        result = self.call(*FILE_TO_FILE, *arguments)
        self.assertEqual((result.returncode, result.stdout), (0, b""), result.stderr)
        return (self.folder / "out.txt").read_bytes()

    def contents(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir()}

    def test_integers_equal_sort_n(self):
        generator = random.Random(7)
        numbers = [
            generator.getrandbits(generator.randint(1, 63)) * generator.choice([1, -1])
            for _ in range(300000)
        ]
        data = "\n".join(map(str, [*numbers, 2**63 - 1, -(2**63)])).encode()
        expected = subprocess.run(
            ["sort", "-n"],
            input=data,
            env={**os.environ, "LC_ALL": "C"},
            stdout=subprocess.PIPE,
            check=True,
        )
        self.assertTrue(self.sort(data) == expected.stdout)

    def test_the_way_a_file_was_saved_changes_nothing(self):
        for data in [
            b"10\r\n9\r\n-1\r\n",
            b"\xef\xbb\xbf10\n9\n-1",
            b"\n\n +10\t09 \n\n-1\n\n",
            b"10\r9\r-1\r",
        ]:
            self.assertEqual(self.sort(data), b"-1\n9\n10\n")
        for empty in [b"", b" \r\n", b"\xef\xbb\xbf"]:
            self.assertEqual(self.sort(empty), b"")

    def test_decimals_round_trip_in_their_shortest_form(self):
        self.assertEqual(
            self.sort(b"+0.10 1E3 -.5 inf 5. -2.2250738585072014e-308", "--format", "decimals"),
            b"-0.5\n-2.2250738585072014e-308\n0.1\n5\n1000\ninf\n",
        )
        doubles = [
            x for (x,) in struct.iter_unpack("d", random.Random(1).randbytes(80000)) if x == x
        ]
        lines = self.sort(" ".join(map(repr, doubles)).encode(), "--format", "decimals").split()
        self.assertEqual([float(line) for line in lines], sorted(doubles))
        self.assertCountEqual(
            self.sort(b"0 -0 0", "--format", "decimals").split(), [b"0", b"0", b"-0"]
        )

    def test_bytes_from_a_file_and_from_a_pipe(self):
        data = b"\xef\xbb\xbf" + random.Random(2).randbytes(200000)
        self.assertEqual(self.sort(data, "--format", "bytes"), bytes(sorted(data)))
        piped = self.call(
            "--format", "bytes", "--input", "-", "--output", "-", "--json", input=data
        )
        self.assertEqual(piped.stdout, bytes(sorted(data)))
        self.assertEqual(json.loads(piped.stderr)["n"], len(data))

    def test_anything_else_is_refused_with_its_line_and_text(self):
        (self.folder / "out.txt").write_bytes(b"earlier")
        cases = [
            (b"1\r\n\r\n123HD23330\r\n", "integers", "line 3: '123HD23330' is not an integer"),
            (b"1,234", "integers", "line 1: '1,234' .*comma"),
            (b"Price list\n1", "integers", "line 1: 'Price'"),
            (b"1\r9223372036854775808", "integers", "line 2: '9223372036854775808' does not fit"),
            (b"1 2.5", "integers", "'2.5' .*--format decimals"),
            (b"+-1", "integers", "'\\+-1'"),
            (b"1 +", "integers", "'\\+'"),
            (b"1\n" * 900000 + b"x\ny", "integers", "line 900001: 'x'"),
            (b"9" * 3000000, "integers", "'9{40}...' does not fit"),
            ("\u22125".encode(), "integers", "outside ASCII"),
            ("1\n2".encode("utf-16"), "integers", "UTF-16"),
            (b"1\nNaN", "decimals", "line 2: 'NaN' is not a number"),
            (b"1e999", "decimals", "beyond the range"),
        ]
        for data, form, message in cases:
            (self.folder / "in.txt").write_bytes(data)
            self.refused(*FILE_TO_FILE, "--format", form, saying=message)
            self.assertEqual(self.contents(), {"in.txt": data, "out.txt": b"earlier"})

    def test_files_that_cannot_be_used(self):
        self.refused("--input", "absent.txt", saying="'absent.txt': No such file")
        self.refused("--input", ".", saying="Is a directory")
        self.refused("--output", ".", saying="cannot write")
        self.refused("--output", "x", "--step", "deep-copy", saying="at most one of")
        with open(self.folder / "vast", "wb") as file:
            file.truncate(2**40)
        self.refused("--input", "vast", saying="needs 1024.0 GiB", timeout=20)

    def test_the_input_may_be_the_output_even_through_a_link(self):
        name = 'odd "name" \udcff.txt'
        (self.folder / name).write_text("2 1")
        (self.folder / name).chmod(0o640)
        (self.folder / "link").symlink_to(name)
        result = self.call("--input", name, "--output", "link", "--json")
        self.assertEqual(json.loads(result.stderr)["args"][1], 'odd "name" \ufffd.txt')
        self.assertEqual((self.folder / name).read_text(), "1\n2\n")
        self.assertEqual((self.folder / name).stat().st_mode & 0o777, 0o640)
        self.assertTrue((self.folder / "link").is_symlink())

    def test_a_failed_write_leaves_the_input_whole(self):
        data = b"2\n1\n" * 5000
        (self.folder / "in.txt").write_bytes(data)
        result = self.call(
            "--input",
            "in.txt",
            "--output",
            "in.txt",
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
        )
        self.assertEqual(result.returncode, 1)
        self.assertIn(b"File too large", result.stderr)
        self.assertEqual(self.contents(), {"in.txt": data})

    def test_an_interrupted_run_leaves_the_earlier_output_whole(self):
        (self.folder / "out.txt").write_bytes(b"earlier")
        command = [PROGRAM, "--input", "-", "--output", "out.txt"]
        with subprocess.Popen(command, cwd=self.folder, stdin=subprocess.PIPE) as process:
            while len(self.contents()) < 2 and process.poll() is None:
                time.sleep(0.01)
            time.sleep(0.05)
            process.terminate()
            self.assertEqual(process.wait(), -signal.SIGTERM)
        self.assertEqual(self.contents(), {"out.txt": b"earlier"})
