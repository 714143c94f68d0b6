// If the records and their arrays are all managed, a pointer means the same on both sides, and
// there is nothing to copy or to patch.
#include <memory>

#include "common/owners.hpp"
#include "records.hpp"

Records managed_records(const std::vector<std::size_t>& counts) {
  const auto owners = std::make_shared<std::vector<lab::DevicePtr<void>>>();
  Record* records = nullptr;
  if (!counts.empty()) CUDA_CHECK(cudaMallocManaged(&records, counts.size() * sizeof(Record)));
  owners->emplace_back(records);
  for (std::size_t i = 0; i < counts.size(); ++i) {
    records[i].count = counts[i];
    CUDA_CHECK(cudaMallocManaged(&records[i].values, counts[i] * sizeof(std::int64_t)));
    owners->emplace_back(records[i].values);
  }
  return {records, [owners, records, count = counts.size()] {
            total_on_device(records, count);
            CUDA_CHECK(cudaDeviceSynchronize());
          }};
}
