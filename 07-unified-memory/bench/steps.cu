#include <algorithm>

#include "common/grid.hpp"
#include "common/thread.cuh"
#include "steps.hpp"
#include "steps/1_explicit.cuh"
#include "steps/2_pinned.cuh"
#include "steps/3_on_demand.cuh"
#include "steps/4_prefetch.cuh"
#include "steps/5_deep_copy.cuh"
#include "steps/6_managed_records.cuh"

namespace {

__device__ unsigned sink;

__global__ void read_all(const uint4* data, std::size_t count) {
  unsigned bits = 0;
  for (std::size_t i = lab::thread_index(); i < count; i += lab::thread_count()) {
    const uint4 four = data[i];
    bits ^= four.x ^ four.y ^ four.z ^ four.w;
  }
  if (bits == 1) atomicOr(&sink, bits);  // the compiler drops loads whose values can never matter
}

template <class T>
lab::DevicePtr<T> managed_array(std::size_t count) {
  T* memory = nullptr;
  CUDA_CHECK(cudaMallocManaged(&memory, std::max<std::size_t>(count, 1) * sizeof(T)));
  return lab::DevicePtr<T>(memory);
}

bool is_managed(Transfer transfer) {
  return transfer == Transfer::on_demand || transfer == Transfer::prefetch;
}

}  // namespace

Sorter::Sorter(Transfer transfer, Format format, std::size_t count)
    : transfer_(transfer), host_{format, nullptr, count} {
  const std::size_t bytes = std::max<std::size_t>(host_.bytes(), 1);
  device_ = is_managed(transfer) ? managed_array<char>(bytes) : lab::device_array<char>(bytes);
  if (transfer == Transfer::explicit_copy) {
    pageable_.reset(new char[bytes]);
    host_.data = pageable_.get();
  } else if (transfer == Transfer::pinned) {
    pinned_ = lab::pinned_array<char>(bytes);
    host_.data = pinned_.get();
  } else {
    host_.data = device_.get();
  }
  if (transfer == Transfer::prefetch) {
    prefer_device(host_.data, bytes);
    bring_back();  // so that the host's first writes find their pages ready too
  }
}

void Sorter::sort() {
  host_.with_type([this]<class Key>(std::span<Key> keys) {
    Key* const device = reinterpret_cast<Key*>(device_.get());
    switch (transfer_) {
      case Transfer::explicit_copy:
        return sort_explicit(keys.data(), device, keys.size(), scratch_);
      case Transfer::pinned:
        return sort_pinned(keys.data(), device, keys.size(), scratch_);
      case Transfer::on_demand:
        return sort_on_demand(keys.data(), keys.size(), scratch_);
      case Transfer::prefetch:
        return sort_prefetched(keys.data(), keys.size(), scratch_);
    }
  });
}

void Sorter::send_and_read() {
  const std::size_t bytes = host_.bytes();
  if (transfer_ == Transfer::explicit_copy) {
    CUDA_CHECK(cudaMemcpy(device_.get(), host_.data, bytes, cudaMemcpyHostToDevice));
  } else if (transfer_ == Transfer::pinned) {
    CUDA_CHECK(cudaMemcpyAsync(device_.get(), host_.data, bytes, cudaMemcpyHostToDevice));
  } else if (transfer_ == Transfer::prefetch) {
    prefetch(host_.data, bytes, current_device());
  }
  const std::size_t count = bytes / sizeof(uint4);
  read_all<<<lab::blocks_for(count, 256), 256>>>(reinterpret_cast<uint4*>(device_.get()), count);
  CUDA_CHECK(cudaGetLastError());
}

void Sorter::bring_back() {
  if (!is_managed(transfer_)) {
    CUDA_CHECK(cudaMemcpy(host_.data, device_.get(), host_.bytes(), cudaMemcpyDeviceToHost));
  } else if (transfer_ == Transfer::prefetch) {
    prefetch(host_.data, host_.bytes(), cudaCpuDeviceId);
  }
  CUDA_CHECK(cudaDeviceSynchronize());
}

DeepCopiedRecords::DeepCopiedRecords(std::span<const std::size_t> counts)
    : device_records_(lab::device_array<Record>(counts.size())) {
  for (const std::size_t count : counts) {
    records_.push_back({arrays_.emplace_back(count).data(), count, 0});
    device_arrays_.push_back(owners_.emplace_back(lab::device_array<std::int64_t>(count)).get());
  }
}

void DeepCopiedRecords::total() {
  total_by_deep_copy(records_.data(), records_.size(), device_records_.get(),
                     device_arrays_.data());
}

ManagedRecords::ManagedRecords(std::span<const std::size_t> counts)
    : records_(managed_array<Record>(counts.size())) {
  for (std::size_t i = 0; i < counts.size(); ++i) {
    owners_.push_back(managed_array<std::int64_t>(counts[i]));
    records_.get()[i] = {owners_.back().get(), counts[i], 0};
  }
}

void ManagedRecords::total() { total_managed(records_.get(), owners_.size()); }
