"""The installed nvcc-emu, in other people's builds. All the paths have spaces."""

import os
import subprocess

import pytest

ARCHITECTURE = """#include <cstdio>
    __global__ void show() {
    #ifdef __CUDA_ARCH__
      printf("%d ", __CUDA_ARCH__);
    #endif
    }
    int main() {
      cudaStream_t stream;
      cudaStreamCreate(&stream);
      show<<<1, 1, 0, stream>>>();
      cudaDeviceSynchronize();
      puts(cudaGetErrorName(cudaGetLastError()));
    }"""
FILES = {
    "main.cu": """#include <cstdio>
        extern __device__ int twice(int);
        __global__ void show() { printf("%d\\n", twice(NUMBER)); }
        int main() { show<<<1, 1>>>(); return cudaDeviceSynchronize(); }""",
    "twice.cu": "__device__ int twice(int x) { return 2 * x; }",
    "my options": "-DNUMBER=21 -gencode arch=compute_90,code=sm_90 -G",
    "Makefile": """
NVCC = "$(CUDA_PATH)/bin/nvcc"
program: main.o libtwice.a
\t$(NVCC) -arch=sm_86 -dlink $^ -o link.o -lcudadevrt
\t$(CXX) $^ link.o -L"$(CUDA_PATH)/lib64" -lcudart -lcublas -o $@
libtwice.a: twice.o
\t$(NVCC) -lib $^ -o $@
%.o: %.cu
\t$(NVCC) --options-file "my options" -MMD -dc $<
""",
    "CMakeLists.txt": """
        cmake_minimum_required(VERSION 3.25)
        project(program CUDA CXX)
        find_package(CUDAToolkit REQUIRED)
        set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
        add_library(twice STATIC twice.cu)
        add_executable(program main.cu)
        target_compile_definitions(program PRIVATE NUMBER=21)
        target_link_libraries(program PRIVATE twice CUDA::cudart CUDA::curand)""",
}


def run(folder, *command, succeeds=True):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=200)
    assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
    return done.stdout if succeeds else done.stderr


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("prefix") / "my tools"
    run(None, os.environ["CMAKE"], "--install", os.environ["EMULATOR_BUILD"], "--prefix", prefix)
    return prefix


@pytest.fixture
def project(tmp_path):
    project = tmp_path / "my project"
    project.mkdir()
    for name, text in FILES.items():
        (project / name).write_text(text)
    return project


def test_makefile_that_links_with_the_host_compiler(prefix, project):
    run(project, "make", f"CUDA_PATH={prefix}/lib/cuda-emulator")
    assert run(project, "./program") == "42\n"
    assert "main.cu" in (project / "main.d").read_text()
    nvcc = prefix / "bin/nvcc-emu"
    assert "twice(int)" in run(project, nvcc, "main.o", succeeds=False)


def test_cmake_with_separable_compilation(prefix, project):
    cmake = os.environ["CMAKE"]
    compiler = f"-DCMAKE_CUDA_COMPILER={prefix}/bin/nvcc-emu"
    run(project, cmake, "-B", "build", compiler, f"-DCUDAToolkit_ROOT={prefix}/lib/cuda-emulator")
    run(project, cmake, "--build", "build")
    assert run(project, "build/program") == "42\n"


def test_several_files_are_built_and_run_in_one_command(prefix, project):
    (project / "twice.cu").rename(project / "my twice.cpp")
    options = ["-x", "cu", "-rdc=true", "-arch=native", "-DNUMBER=4", "-run"]
    assert run(project, prefix / "bin/nvcc-emu", *options, "main.cu", "my twice.cpp") == "8\n"


def test_what_ptxas_refuses_is_refused(prefix, project):
    errors = run(project, prefix / "bin/nvcc-emu", "-DNUMBER=1", "-c", "main.cu", succeeds=False)
    assert "Unresolved extern function" in errors
    assert not (project / "main.o").exists()


def test_the_toolkits_own_runtime_is_refused_with_the_remedy(prefix, project, monkeypatch):
    monkeypatch.setenv("LD_LIBRARY_PATH", str(prefix / "lib"))
    real_nvcc = (prefix / "lib/cuda-emulator/real-nvcc").resolve()
    (project / "alone.cu").write_text(ARCHITECTURE)
    run(project, prefix / "bin/nvcc-emu", "-c", "alone.cu")
    libraries = ["-lcudart_static", "-L", prefix / "lib", "-lcudaemu"]
    run(project, real_nvcc, "-nodlink", "alone.o", *libraries, "-o", "mixed")
    assert "CUDA_TOOLKIT_ROOT_DIR" in run(project, "./mixed", succeeds=False)


def test_reports_keep_their_source_in_any_folder(prefix, project):
    folder = project / "Übung"
    folder.mkdir()
    (folder / "ä.cu").write_text(
        "__global__ void k(int* p) { p[9] = 1; }\n"
        "int main() { int* p; cudaMalloc(&p, 4); k<<<1, 1>>>(p); }\n"
    )
    run(folder, prefix / "bin/nvcc-emu", folder / "ä.cu")
    report = run(folder, "./a.out", succeeds=False)
    assert report.startswith("ä.cu:1: error") and "p[9] = 1" in report and "ä.cu:2: note" in report


def test_a_right_program_passes_under_address_sanitizer(prefix, project):
    (project / "alone.cu").write_text(ARCHITECTURE)
    run(project, prefix / "bin/nvcc-emu", "-Xcompiler", "-fsanitize=address", "alone.cu")
    assert run(project, "./a.out").endswith("cudaSuccess\n")


@pytest.mark.parametrize(
    "card, options, printed",
    [
        ("h100", "-arch=sm_80", "800 cudaSuccess"),
        ("h100", "", "900 cudaSuccess"),
        ("t4", "-arch=native", "750 cudaSuccess"),
        (
            "rtx4090",
            "-gencode=arch=compute_80,code=sm_86 -gencode=arch=compute_90,code=sm_90",
            "800 cudaSuccess",
        ),
        ("h100", "-gencode=arch=compute_80,code=sm_80", "cudaErrorNoKernelImageForDevice"),
        ("a100", "-arch=sm_90", "cudaErrorNoKernelImageForDevice"),
        ("h200", "-arch=sm_120", "900 cudaSuccess"),
        ("a100", "-arch=sm_52", "750 cudaSuccess"),
    ],
)
def test_a_card_runs_the_code_that_a_real_one_would(
    prefix, project, monkeypatch, card, options, printed
):
    monkeypatch.setenv("LAB_CARD", card)
    (project / "alone.cu").write_text(ARCHITECTURE)
    run(project, prefix / "bin/nvcc-emu", *options.split(), "alone.cu")
    assert run(project, "./a.out").strip() == printed
