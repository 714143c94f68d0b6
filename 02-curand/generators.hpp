// Every step fills a device array with random floats.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

constexpr unsigned block_size = 256;

enum class Distribution : std::uint8_t { uniform, normal };

struct Request {
  float* out;
  std::size_t n;
  Distribution distribution;
  std::uint64_t seed;
  unsigned blocks;  // for the device API; 0 lets the step choose
};

// Seeding and drawing are apart, so that they can be timed apart. The functions own their state.
struct Source {
  std::function<void()> seed;  // goes back to the start of the sequence; empty if there is no state
  std::function<void()> draw;
};

Source stored_state(const Request& request);
Source stateless(const Request& request);

Source host_xorwow(const Request& request);
Source host_mrg32k3a(const Request& request);
Source host_mtgp32(const Request& request);
Source host_philox(const Request& request);
Source host_sobol(const Request& request);
