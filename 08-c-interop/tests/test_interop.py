import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from lesson_test import EDGE_SIZES, EMULATED, LessonTest, gpu_only

EXAMPLES = Path(__file__).parents[1] / "examples"
TRAP_FIXES = [
    ("no_extern_c", "no_extern_c/scale.cu", "void scale", 'extern "C" void scale'),
    ("no_runtime", "no_runtime.sh", "-ldl", "-lstdc++ -ldl"),
    (
        "no_device_link",
        "no_device_link.sh",
        "gcc main.o scale.o",
        "nvcc -dlink scale.o -o dlink.o && gcc main.o scale.o dlink.o -lcudadevrt",
    ),
]
WITH_NVCC = f"{Path(os.environ['LAB_NVCC']).parent}:{os.environ['PATH']}"
NO_DEVICE = 3


class Interop(LessonTest):
    def tool(self, *command, **environment):
        result = subprocess.run(
            command,
            cwd=self.folder,
            env={**os.environ, **environment},
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout

    def require_example_output(self, *command, has_device=EMULATED):
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        if result.returncode == NO_DEVICE and not has_device:
            self.skipTest("it links, but running it needs a GPU: " + result.stderr)
        self.assertEqual(
            (result.returncode, result.stdout), (0, "y = 12 24 36, dot = 168\n"), result.stderr
        )

    def install(self):
        prefix = self.folder / "installed"
        self.tool(
            os.environ["LAB_CMAKE"], "--install", os.environ["LAB_BUILD_DIR"], "--prefix", prefix
        )
        return prefix

    def test_edge_sizes(self):
        for n in EDGE_SIZES:
            ran = self.right("--n", n, "--seed", n)
            self.assertEqual(
                set(ran) - {"cublas"},
                {"one-shot", "handle", "resident", "fused", "direct", "cpu", "cpu-fused"},
            )

    def test_cublas_is_right_or_says_why_it_was_skipped(self):
        (row,) = self.report("--n", 1001, steps=["cublas"])["steps"]
        if "skipped" in row:
            self.skipTest(row["skipped"])
        self.assertIs(row["ok"], True)

    @gpu_only
    def test_huge_arrays_past_two_to_the_31(self):
        self.right("--n", 2**31 + 3, steps=["resident", "fused"])

    def test_only_the_c_names_are_exported(self):
        symbols = self.tool("nm", "-D", "--defined-only", self.install() / "lib/libvecops.so")
        names = [line.split()[-1] for line in symbols.splitlines()]
        header = (EXAMPLES.parent / "library/vecops.h").read_text()
        self.assertCountEqual(names, re.findall(r"(vecops_\w+)\(", header))
        self.assertIn("vecops_saxpy", names)

    def test_a_c_project_finds_the_installed_package(self):
        prefix = self.install()
        shutil.copytree(EXAMPLES, self.folder / "project")
        self.tool(
            os.environ["LAB_CMAKE"], "-S", "project", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}"
        )
        self.tool(os.environ["LAB_CMAKE"], "--build", "build")
        self.require_example_output(self.folder / "build/use-shared")
        for library in prefix.glob("lib/libvecops*"):
            library.unlink()
        self.require_example_output(self.folder / "build/use-static")

    def test_pkg_config_gives_flags_for_both_libraries(self):
        if not shutil.which("pkg-config"):
            self.skipTest("needs pkg-config")
        libraries = self.install() / "lib"
        for kind in [[], ["--static"]]:
            flags = self.tool(
                "pkg-config",
                "--cflags",
                "--libs",
                *kind,
                "vecops",
                PKG_CONFIG_PATH=str(libraries / "pkgconfig"),
            )
            strict = ["-std=c99", "-pedantic-errors", f"-Wl,-rpath,{libraries}"]
            self.tool("gcc", *strict, EXAMPLES / "use.c", *shlex.split(flags), "-o", "use")
            self.require_example_output(self.folder / "use")
            for shared in libraries.glob("libvecops.so*"):  # or the linker would prefer it
                shared.unlink()

    def test_python_calls_the_shared_library(self):
        self.require_example_output(
            sys.executable, EXAMPLES / "use.py", self.install() / "lib/libvecops.so"
        )

    def test_each_trap_links_once_it_is_fixed(self):
        traps = shutil.copytree(EXAMPLES.parent / "traps", self.folder / "traps")
        for trap, file, old, new in TRAP_FIXES:
            (traps / file).write_text((traps / file).read_text().replace(old, new))
            self.assertIn("right", self.tool("sh", traps / f"{trap}.sh", PATH=WITH_NVCC))

    def test_the_bare_commands_build_a_program(self):
        self.tool("sh", EXAMPLES / "by-hand.sh", PATH=WITH_NVCC)
        self.require_example_output(self.folder / "use", has_device=False)
