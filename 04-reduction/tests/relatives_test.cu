#include <algorithm>
#include <numeric>

#include "common/grid.hpp"
#include "relatives/groups.cuh"
#include "relatives/scan.cuh"
#include "relatives/votes.cuh"
#include "tools/harness/testing/testing.hpp"

TEST_CASE("the scan, the vote and the cooperative groups are right at odd sizes") {
  lab::need_device();
  for (const unsigned threads : {32, 96, 256}) {
    const std::size_t n = 1 + lab::random_bits(1, threads) % 3000;
    const unsigned blocks = lab::ceil_div(n, threads);
    std::vector<float> values(n);
    for (std::size_t i = 0; i < n; ++i)
      values[i] = static_cast<float>(lab::random_bits(2, i) % 19) - 9;
    const auto x = lab::device_array<float>(n, [&](std::size_t i) { return values[i]; });
    const auto sum_of = [&](std::size_t begin, std::size_t end) {
      return std::accumulate(values.data() + begin, values.data() + std::min(end, n), 0.0f);
    };

    const auto scanned = lab::device_array<float>(n);
    const auto totals = lab::device_array<float>(blocks);
    scan_blocks<<<blocks, threads, threads * sizeof(float)>>>(x.get(), n, scanned.get(),
                                                              totals.get());
    CUDA_CHECK(cudaGetLastError());
    lab::require_right(lab::compare(scanned.get(), n,
                                    [&](std::size_t i) { return sum_of(i - i % threads, i + 1); }));
    lab::require_right(lab::compare(totals.get(), blocks, [&](std::size_t b) {
      return sum_of(b * threads, (b + 1) * threads);
    }));

    const auto count = lab::device_array<unsigned>(1, [](std::size_t) { return 0U; });
    count_positive<<<blocks, threads>>>(x.get(), n, count.get());
    CUDA_CHECK(cudaGetLastError());
    CHECK(lab::fetch(count.get()) == std::ranges::count_if(values, [](float v) { return v > 0; }));

    const auto total = lab::device_array<float>(1, [](std::size_t) { return 0.0f; });
    sum_with_groups<<<3, threads>>>(x.get(), n, total.get());
    CUDA_CHECK(cudaGetLastError());
    CHECK(lab::fetch(total.get()) == sum_of(0, n));
  }
}
