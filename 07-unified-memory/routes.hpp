// The first four steps are routes: ways for data to reach the device and come back.
#pragma once

#include <cstddef>
#include <functional>

struct Route {
  void* host;    // where the host puts the keys, and later finds them sorted
  void* device;  // where kernels find them
  // These two own the memory.
  std::function<void()> to_device;
  std::function<void()> to_host;  // waits, so that the host may read
};

// `bytes` is at least 1.
Route explicit_route(std::size_t bytes);
Route pinned_route(std::size_t bytes);
Route on_demand_route(std::size_t bytes);
Route prefetch_route(std::size_t bytes);
