#include "measure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace {

// `host` has room for all three arrays.
void measure_with_copies(lab::Lesson& lesson, const lab::Step& step, const Input& input,
                         AddWithCopies add, float* host) {
  const std::size_t n = input.n;
  float *a = host, *b = host + n, *c = host + 2 * n;
  input.fill(a, b);
  const auto device_a = lab::device_array<float>(n);
  const auto device_b = lab::device_array<float>(n);
  const auto device_c = lab::device_array<float>(n);
  const auto prepare = [&] {
    std::fill_n(c, n, NAN);
    for (float* array : {device_a.get(), device_b.get(), device_c.get()}) lab::poison(array, n);
  };
  const auto run = [&] { add(a, b, c, n, device_a.get(), device_b.get(), device_c.get()); };
  lesson.measure(step, {.prepare = prepare,
                        .run = run,
                        .check = [&] { return input.check(c); },
                        .clock = lab::wall_ms,
                        .against = {"cpu"}});
}

}  // namespace

Measure on_device(Add add) {
  return [add](lab::Lesson& lesson, const lab::Step& step, const Input& input) {
    const auto a = lab::device_array<float>(input.n);
    const auto b = lab::device_array<float>(input.n);
    const auto c = lab::device_array<float>(input.n);
    input.fill(a.get(), b.get());
    lesson.measure(step, {.prepare = [&] { lab::poison(c.get(), input.n); },
                          .run = [&] { add(a.get(), b.get(), c.get(), input.n); },
                          .check = [&] { return input.check(c.get()); },
                          .bytes = input.bytes(),
                          .against = {"thrust"}});
  };
}

Measure on_host(Add add) {
  return [add](lab::Lesson& lesson, const lab::Step& step, const Input& input) {
    std::vector<float> a(input.n), b(input.n), c(input.n);
    input.fill(a.data(), b.data());
    lesson.measure(step, {.prepare = [&] { std::ranges::fill(c, NAN); },
                          .run = [&] { add(a.data(), b.data(), c.data(), input.n); },
                          .check = [&] { return input.check(c.data()); },
                          .clock = lab::wall_ms});
  };
}

Measure from_pageable_memory(AddWithCopies add) {
  return [add](lab::Lesson& lesson, const lab::Step& step, const Input& input) {
    std::vector<float> host(3 * input.n);
    measure_with_copies(lesson, step, input, add, host.data());
  };
}

Measure from_pinned_memory(AddWithCopies add) {
  return [add](lab::Lesson& lesson, const lab::Step& step, const Input& input) {
    const auto host = lab::pinned_array<float>(3 * input.n);
    measure_with_copies(lesson, step, input, add, host.get());
  };
}

void remark_on_copies(lab::Lesson& lesson) {
  const auto cpu = lesson.ms("cpu"), gpu = lesson.ms("pinned-overlap");
  if (!cpu || !gpu) return;
  lesson.remark(fmt::format("With the copies counted, the {} wins: {:.3f} ms against {:.3f}.",
                            *cpu < *gpu ? "CPU" : "GPU", std::min(*cpu, *gpu),
                            std::max(*cpu, *gpu)));
}
