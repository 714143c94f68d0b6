#include <curand.h>

#include <numeric>
#include <random>

#include "support.cuh"

namespace {

__constant__ int factors[4];
__device__ int product = 7;
__managed__ int launches = 40;

__global__ void multiply() {
  product *= factors[2];
  ++launches;
}

}  // namespace

TEST_CASE("sizes of zero succeed, and impossible sizes fail") {
  void* memory = &memory;
  SUCCEEDS(cudaMalloc(&memory, 0));
  CHECK(memory == nullptr);
  SUCCEEDS(cudaFree(nullptr));
  FAILS_WITH(cudaErrorMemoryAllocation, cudaMalloc(&memory, std::size_t{1} << 50));
  CHECK(cudaGetLastError() == cudaSuccess);
}

TEST_CASE("bad frees and copies are refused") {
  const DeviceInts small(4);
  Ints host(1 << 20);
  FAILS_WITH(cudaErrorInvalidValue, cudaFree(host.data()));
  FAILS_WITH(cudaErrorInvalidValue, cudaFree(small.data + 2));
  FAILS_WITH(cudaErrorInvalidValue, cudaFreeHost(small.data));
  FAILS_WITH(cudaErrorInvalidValue, cudaMemset(host.data(), 0, 1));
  FAILS_WITH(cudaErrorInvalidValue,
             cudaMemcpy(small.data, host.data(), 4 << 20, cudaMemcpyHostToDevice));
  FAILS_WITH(cudaErrorInvalidValue, cudaMemcpy(host.data(), small.data, 4, cudaMemcpyHostToDevice));
  FAILS_WITH(cudaErrorInvalidPitchValue,
             cudaMemcpy2D(small.data, 4, host.data(), 8, 8, 2, cudaMemcpyHostToDevice));
}

TEST_CASE("each kind of memory says what it is") {
  const auto type_of = [](const void* pointer) {
    cudaPointerAttributes attributes;
    SUCCEEDS(cudaPointerGetAttributes(&attributes, pointer));
    return attributes.type;
  };
  const DeviceInts device(4);
  int *pinned, *managed, *mapped;
  Ints pageable(4096);
  SUCCEEDS(cudaMallocHost(&pinned, 8));
  SUCCEEDS(cudaMallocManaged(&managed, 8));
  CHECK(type_of(device.data + 3) == cudaMemoryTypeDevice);
  CHECK(type_of(pinned) == cudaMemoryTypeHost);
  CHECK(type_of(managed) == cudaMemoryTypeManaged);
  CHECK(type_of(pageable.data()) == cudaMemoryTypeUnregistered);

  SUCCEEDS(cudaHostRegister(pageable.data(), 4096, cudaHostRegisterMapped));
  FAILS_WITH(cudaErrorHostMemoryAlreadyRegistered, cudaHostRegister(pageable.data(), 4096, 0));
  SUCCEEDS(cudaHostGetDevicePointer(&mapped, pageable.data(), 0));
  append<<<1, 1>>>(mapped, 5);
  SUCCEEDS(cudaDeviceSynchronize());
  CHECK(pageable[0] == 5);
  SUCCEEDS(cudaHostUnregister(pageable.data()));
  SUCCEEDS(cudaFreeHost(pinned));
  SUCCEEDS(cudaFree(managed));
}

TEST_CASE("symbols are copied to and from, with offsets") {
  int value = 6;
  SUCCEEDS(cudaMemcpyToSymbol(factors, &value, sizeof value, 2 * sizeof(int)));
  ++launches;
  multiply<<<1, 1>>>();
  SUCCEEDS(cudaMemcpyFromSymbol(&value, product, sizeof value));
  CHECK(value == 42);
  CHECK(launches == 42);
  std::size_t bytes = 0;
  SUCCEEDS(cudaGetSymbolSize(&bytes, factors));
  CHECK(bytes == 16);
}

TEST_CASE("a seeded box survives a trip through pitched memory and an array") {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int trial = 0; trial < 20; ++trial) {
    const std::size_t width = 1 + random() % 200, height = 1 + random() % 5,
                      depth = 1 + random() % 4;
    const cudaPos corner{random() % width, random() % height, random() % depth};
    const cudaExtent part{width - corner.x, height - corner.y, depth - corner.z};
    Ints given(width * height * depth), got(part.width * part.height * part.depth), expected;
    std::iota(given.begin(), given.end(), 0);
    for (const int i : given) {
      if (i % width >= corner.x && i / width % height >= corner.y &&
          i / width / height >= corner.z) {
        expected.push_back(i);
      }
    }

    cudaPitchedPtr pitched;
    cudaArray_t array;
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
    SUCCEEDS(cudaMalloc3D(&pitched, {4 * width, height, depth}));
    SUCCEEDS(cudaMalloc3DArray(&array, &format, {width, height, depth}));
    SUCCEEDS(cudaMemcpy2D(pitched.ptr, pitched.pitch, given.data(), 4 * width, 4 * width,
                          height * depth, cudaMemcpyHostToDevice));
    cudaMemcpy3DParms in{}, out{};
    in.srcPtr = pitched;
    in.dstArray = out.srcArray = array;
    in.extent = {width, height, depth};
    in.kind = out.kind = cudaMemcpyDefault;
    out.srcPos = corner;
    out.dstPtr = {got.data(), 4 * part.width, part.width, part.height};
    out.extent = part;
    SUCCEEDS(cudaMemcpy3D(&in));
    SUCCEEDS(cudaMemcpy3D(&out));
    CHECK(got == expected);
    SUCCEEDS(cudaFreeArray(array));
    SUCCEEDS(cudaFree(pitched.ptr));
  }
}

TEST_CASE("a 2-D memset leaves the rest of each row alone") {
  const DeviceInts rows(6);
  SUCCEEDS(cudaMemset2D(rows.data, 12, 0xff, 8, 2));
  CHECK(rows.read() == Ints{-1, -1, 0, -1, -1, 0});
}

TEST_CASE("a pool counts what is allocated from it") {
  cudaMemPool_t pool;
  SUCCEEDS(cudaDeviceGetDefaultMemPool(&pool, 0));
  const auto used = [&] {
    std::uint64_t bytes = 0;
    SUCCEEDS(cudaDeviceSynchronize());
    SUCCEEDS(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &bytes));
    return bytes;
  };
  const Stream stream;
  void* memory;
  SUCCEEDS(cudaMallocAsync(&memory, 4096, stream));
  CHECK(used() == 4096);
  SUCCEEDS(cudaFreeAsync(memory, stream));
  CHECK(used() == 0);
}

TEST_CASE("cuRAND's device generator gives its host generator's numbers") {
  const DeviceInts numbers(1000);
  Ints expected(numbers.count);
  curandGenerator_t on_device, on_host;
  REQUIRE(curandCreateGenerator(&on_device, CURAND_RNG_PSEUDO_PHILOX4_32_10) == 0);
  REQUIRE(curandCreateGeneratorHost(&on_host, CURAND_RNG_PSEUDO_PHILOX4_32_10) == 0);
  for (const auto& [generator, to] :
       {std::pair{on_device, numbers.data}, std::pair{on_host, expected.data()}}) {
    REQUIRE(curandSetPseudoRandomGeneratorSeed(generator, 9) == 0);
    REQUIRE(curandGenerate(generator, reinterpret_cast<unsigned*>(to), numbers.count) == 0);
    REQUIRE(curandDestroyGenerator(generator) == 0);
  }
  CHECK(expected[0] != expected[1]);
  CHECK(numbers.read() == expected);
}

TEST_CASE("bad symbols are refused") {
  const int value = 1;
  FAILS_WITH(cudaErrorInvalidValue, cudaMemcpyToSymbol(factors, &value, sizeof value, 16));
  FAILS_WITH(cudaErrorInvalidSymbol, cudaMemcpyToSymbol(value, &value, sizeof value));
}
