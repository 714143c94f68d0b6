#include "common/check.hpp"
#include "records.hpp"

namespace {

// A block for each record.
__global__ void total(Record* records) {
  Record& record = records[blockIdx.x];
  if (threadIdx.x == 0) record.total = 0;
  __syncthreads();
  std::int64_t sum = 0;
  for (std::size_t i = threadIdx.x; i < record.count; i += blockDim.x) sum += record.values[i];
  atomicAdd(reinterpret_cast<unsigned long long*>(&record.total), sum);
}

}  // namespace

void total_on_device(Record* records, std::size_t count) {
  if (count == 0) return;
  total<<<count, 256>>>(records);
  CUDA_CHECK(cudaGetLastError());
}
