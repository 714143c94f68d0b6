"""Seeded random kernels give the same output, counts and reports with any LAB_THREADS."""

import os
import random
import subprocess

import pytest

KERNELS = 12
RIGHT = [
    "x += in[(i * {odd} + {small}) % n];",
    "for (int k = 0; k < (i * {odd}) % 13; ++k) x = x * 0.75f + in[(i + k) % n];",
    "tile[t] = x; __syncthreads(); x += tile[(t * {odd}) % 128]; __syncthreads();",
    "x += __shfl_xor_sync(~0u, x, {small});",
    "atomicAdd(&sums[(i / {odd}) % {small}], x * 1.0001f);",
    "if (i % {odd} == 0) x += atomicAdd(&tickets[{small} % 4], 1) % 7;",
    'if (i % 997 == {small}) printf("%d %a\\n", i, x);',
    "scratch[i] = x; __syncthreads(); x -= scratch[i ^ {small}] / 2; __syncthreads();",
]
WRONG = [
    "tile[t] = x; x += tile[(t + {odd}) % 128];",
    "scratch[i] = x; x += scratch[(i + 128 * {small}) % n];",
    "scratch[i / {odd}] = x;",
    "if (i > n - {small} * 100) x += in[i + n];",
    "if (unset[i] > {small}) atomicAdd(sums, 1.0f);",
]
MAIN = """
int main(int, char** argv) {
  const int n = 128 * 700;
  std::vector<float> host(4 * n);
  for (int i = 0; i < 4 * n; ++i) host[i] = 1.0f / (1 + i % 1013);
  float* arrays[5];
  for (float*& array : arrays) cudaMalloc(&array, n * 4);
  for (int i = 0; i < 4; ++i) cudaMemcpy(arrays[i], host.data(), n * 4, cudaMemcpyHostToDevice);
  int* tickets;
  cudaMalloc(&tickets, 16);
  cudaMemset(tickets, 0, 16);
  kernels[atoi(argv[1])]<<<700, 128>>>(arrays[0], arrays[1], arrays[2], arrays[3],
                                      arrays[4], tickets, n);
  for (int i = 1; i < 4; ++i) cudaMemcpy(&host[i * n], arrays[i], n * 4, cudaMemcpyDeviceToHost);
  fwrite(host.data(), 4, host.size(), stdout);
  for (float* array : arrays) cudaFree(array);
  cudaFree(tickets);
}
"""


def is_wrong(number):
    return number % 2 == 1


def kernel(rng, number):
    lines = rng.sample(RIGHT, 6)
    if is_wrong(number):
        lines.insert(rng.randrange(6), WRONG[number // 2 % len(WRONG)])
    body = "\n".join(
        line.format(odd=rng.randrange(3, 99, 2), small=rng.randrange(1, 31)) for line in lines
    )
    return f"""
__global__ void k{number}(const float* in, float* out, float* sums, float* scratch,
                          float* unset, int* tickets, int n) {{
__shared__ float tile[128];
const int t = threadIdx.x, i = blockIdx.x * 128 + t;
float x = in[i];
{body}
out[i] = x;
}}"""


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    rng = random.Random(int(os.environ.get("RANDOM_SEED", 1)))
    source = tmp_path_factory.mktemp("random") / "random.cu"
    source.write_text(
        "#include <cstdio>\n#include <vector>\n"
        + "".join(kernel(rng, number) for number in range(KERNELS))
        + f"\ndecltype(&k0) kernels[] = {{{', '.join(f'k{n}' for n in range(KERNELS))}}};"
        + MAIN
    )
    built = source.with_suffix("")
    subprocess.run([os.environ["NVCC_EMU"], "-w", source, "-o", built], check=True)
    return built


@pytest.mark.parametrize("number", range(KERNELS))
def test_the_number_of_threads_changes_nothing(program, number, tmp_path):
    def run(threads):
        profile = tmp_path / "profile.json"
        settings = {"LAB_THREADS": str(threads), "LAB_PROFILE": str(profile)}
        done = subprocess.run(
            [program, str(number)], env=os.environ | settings, capture_output=True
        )
        return done.returncode, done.stderr.decode(), profile.read_text(), done.stdout

    alone = run(1)
    assert alone[0] == is_wrong(number), alone[1]
    assert is_wrong(number) or not alone[1]
    for threads in 2, 7:
        assert run(threads) == alone
