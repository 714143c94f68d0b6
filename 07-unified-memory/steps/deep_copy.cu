// Copying a record copies its pointer, which still leads to the host. So each array is copied too,
// and a second set of records is made whose pointers lead to the copies.
#include <memory>

#include "common/owners.hpp"
#include "records.hpp"

namespace {

struct BothSides {
  std::vector<Record> records;
  std::vector<std::vector<std::int64_t>> arrays;
  lab::DevicePtr<Record> device_records;
  std::vector<lab::DevicePtr<std::int64_t>> device_arrays;

  void total() {
    std::vector<Record> patched = records;
    for (std::size_t i = 0; i < records.size(); ++i) {
      patched[i].values = device_arrays[i].get();
      CUDA_CHECK(cudaMemcpy(patched[i].values, records[i].values,
                            records[i].count * sizeof(std::int64_t), cudaMemcpyHostToDevice));
    }
    const std::size_t bytes = records.size() * sizeof(Record);
    CUDA_CHECK(cudaMemcpy(device_records.get(), patched.data(), bytes, cudaMemcpyHostToDevice));
    total_on_device(device_records.get(), records.size());
    // Not straight back over the originals, whose pointers would then lead to the device.
    CUDA_CHECK(cudaMemcpy(patched.data(), device_records.get(), bytes, cudaMemcpyDeviceToHost));
    for (std::size_t i = 0; i < records.size(); ++i) records[i].total = patched[i].total;
  }
};

}  // namespace

Records deep_copied_records(const std::vector<std::size_t>& counts) {
  const auto both = std::make_shared<BothSides>();
  both->device_records = lab::device_array<Record>(counts.size());
  for (const std::size_t count : counts) {
    both->records.push_back({both->arrays.emplace_back(count).data(), count, 0});
    both->device_arrays.push_back(lab::device_array<std::int64_t>(count));
  }
  return {both->records.data(), [both] { both->total(); }};
}
