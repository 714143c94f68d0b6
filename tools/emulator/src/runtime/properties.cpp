// Every property of the device, and the attribute that gives the same value. The figures that
// engine/card.hpp does not give are the same on all the cards.
#include <climits>
#include <cstring>
#include <map>

#include "engine/lanes.hpp"
#include "runtime/device.hpp"
#include "support/text.hpp"

namespace emulator::runtime {
namespace {

// What is not set here is a feature that the device lacks, or an ordinal, and so is 0.
struct Description {
  Description();
  template <class Field>
  void set(cudaDeviceAttr attribute, Field& field, std::int64_t value) {
    field = attributes[attribute] = static_cast<int>(value);
  }

  cudaDeviceProp is{};
  std::map<cudaDeviceAttr, int> attributes;
};

Description::Description() {
  const Card& card = machine().card;
  fmt::format_to_n(is.name, sizeof is.name - 1, "{} (emulated)", card.name);
  std::memcpy(is.uuid.bytes, is.name, sizeof is.uuid.bytes);
  is.totalGlobalMem = machine().memory.total_bytes();
  set(cudaDevAttrMaxThreadsPerBlock, is.maxThreadsPerBlock, max_threads_per_block);
  set(cudaDevAttrMaxBlockDimX, is.maxThreadsDim[0], 1024);
  set(cudaDevAttrMaxBlockDimY, is.maxThreadsDim[1], 1024);
  set(cudaDevAttrMaxBlockDimZ, is.maxThreadsDim[2], 64);
  set(cudaDevAttrMaxGridDimX, is.maxGridSize[0], INT_MAX);
  set(cudaDevAttrMaxGridDimY, is.maxGridSize[1], 65535);
  set(cudaDevAttrMaxGridDimZ, is.maxGridSize[2], 65535);
  set(cudaDevAttrWarpSize, is.warpSize, warp_size);
  set(cudaDevAttrComputeCapabilityMajor, is.major, card.architecture / 10);
  set(cudaDevAttrComputeCapabilityMinor, is.minor, card.architecture % 10);
  set(cudaDevAttrMultiProcessorCount, is.multiProcessorCount, card.multiprocessors);
  set(cudaDevAttrMaxThreadsPerMultiProcessor, is.maxThreadsPerMultiProcessor,
      card.threads_per_multiprocessor);
  set(cudaDevAttrMaxBlocksPerMultiprocessor, is.maxBlocksPerMultiProcessor,
      card.blocks_per_multiprocessor);
  set(cudaDevAttrMaxRegistersPerBlock, is.regsPerBlock, registers_per_multiprocessor);
  set(cudaDevAttrMaxRegistersPerMultiprocessor, is.regsPerMultiprocessor,
      registers_per_multiprocessor);
  set(cudaDevAttrMaxSharedMemoryPerBlock, is.sharedMemPerBlock, default_shared_bytes_per_block);
  set(cudaDevAttrMaxSharedMemoryPerBlockOptin, is.sharedMemPerBlockOptin,
      card.max_shared_bytes_per_block());
  set(cudaDevAttrReservedSharedMemoryPerBlock, is.reservedSharedMemPerBlock,
      card.reserved_shared_bytes());
  set(cudaDevAttrMaxSharedMemoryPerMultiprocessor, is.sharedMemPerMultiprocessor,
      card.shared_bytes_per_multiprocessor);
  set(cudaDevAttrTotalConstantMemory, is.totalConstMem, 65536);
  set(cudaDevAttrMaxPitch, is.memPitch, INT_MAX);
  set(cudaDevAttrGlobalMemoryBusWidth, is.memoryBusWidth, card.memory_bus_bits);
  set(cudaDevAttrL2CacheSize, is.l2CacheSize, card.l2_bytes);
  set(cudaDevAttrMaxPersistingL2CacheSize, is.persistingL2CacheMaxSize, card.persisting_l2_bytes);
  set(cudaDevAttrMaxAccessPolicyWindowSize, is.accessPolicyMaxWindowSize,
      card.persisting_l2_bytes == 0 ? 0 : (128 << 20) - (card.architecture < 90 ? 4096 : 0));
  set(cudaDevAttrPciBusId, is.pciBusID, 1);
  set(cudaDevAttrAsyncEngineCount, is.asyncEngineCount, card.copy_engines);
  set(cudaDevAttrConcurrentKernels, is.concurrentKernels, 1);
  set(cudaDevAttrCanMapHostMemory, is.canMapHostMemory, 1);
  set(cudaDevAttrUnifiedAddressing, is.unifiedAddressing, 1);
  set(cudaDevAttrStreamPrioritiesSupported, is.streamPrioritiesSupported, 1);
  set(cudaDevAttrGlobalL1CacheSupported, is.globalL1CacheSupported, 1);
  set(cudaDevAttrLocalL1CacheSupported, is.localL1CacheSupported, 1);
  set(cudaDevAttrManagedMemory, is.managedMemory, 1);
  set(cudaDevAttrConcurrentManagedAccess, is.concurrentManagedAccess,
      machine().settings.concurrent_managed_access);
  set(cudaDevAttrComputePreemptionSupported, is.computePreemptionSupported, 1);
  set(cudaDevAttrCanUseHostPointerForRegisteredMem, is.canUseHostPointerForRegisteredMem, 1);
  set(cudaDevAttrCooperativeLaunch, is.cooperativeLaunch, 1);
  set(cudaDevAttrHostRegisterSupported, is.hostRegisterSupported, 1);
  set(cudaDevAttrMemoryPoolsSupported, is.memoryPoolsSupported, 1);
  set(cudaDevAttrTextureAlignment, is.textureAlignment, 512);
  set(cudaDevAttrTexturePitchAlignment, is.texturePitchAlignment, 32);
  set(cudaDevAttrSurfaceAlignment, is.surfaceAlignment, 512);
  set(cudaDevAttrMaxTexture1DWidth, is.maxTexture1D, 131072);
  set(cudaDevAttrMaxTexture1DMipmappedWidth, is.maxTexture1DMipmap, 32768);
  set(cudaDevAttrMaxTextureCubemapWidth, is.maxTextureCubemap, 32768);
  set(cudaDevAttrMaxSurface1DWidth, is.maxSurface1D, 32768);
  set(cudaDevAttrMaxSurfaceCubemapWidth, is.maxSurfaceCubemap, 32768);
  set(cudaDevAttrMaxTexture2DWidth, is.maxTexture2D[0], 131072);
  set(cudaDevAttrMaxTexture2DHeight, is.maxTexture2D[1], 65536);
  set(cudaDevAttrMaxTexture2DMipmappedWidth, is.maxTexture2DMipmap[0], 32768);
  set(cudaDevAttrMaxTexture2DMipmappedHeight, is.maxTexture2DMipmap[1], 32768);
  set(cudaDevAttrMaxTexture2DLinearWidth, is.maxTexture2DLinear[0], 131072);
  set(cudaDevAttrMaxTexture2DLinearHeight, is.maxTexture2DLinear[1], 65000);
  set(cudaDevAttrMaxTexture2DLinearPitch, is.maxTexture2DLinear[2], 2097120);
  set(cudaDevAttrMaxTexture2DGatherWidth, is.maxTexture2DGather[0], 32768);
  set(cudaDevAttrMaxTexture2DGatherHeight, is.maxTexture2DGather[1], 32768);
  set(cudaDevAttrMaxTexture3DWidthAlt, is.maxTexture3DAlt[0], 8192);
  set(cudaDevAttrMaxTexture3DHeightAlt, is.maxTexture3DAlt[1], 8192);
  set(cudaDevAttrMaxTexture3DDepthAlt, is.maxTexture3DAlt[2], 32768);
  set(cudaDevAttrMaxSurface2DWidth, is.maxSurface2D[0], 131072);
  set(cudaDevAttrMaxSurface2DHeight, is.maxSurface2D[1], 65536);
  set(cudaDevAttrMaxTexture3DWidth, is.maxTexture3D[0], 16384);
  set(cudaDevAttrMaxTexture3DHeight, is.maxTexture3D[1], 16384);
  set(cudaDevAttrMaxTexture3DDepth, is.maxTexture3D[2], 16384);
  set(cudaDevAttrMaxTexture1DLayeredWidth, is.maxTexture1DLayered[0], 32768);
  set(cudaDevAttrMaxTexture1DLayeredLayers, is.maxTexture1DLayered[1], 2048);
  set(cudaDevAttrMaxTexture2DLayeredWidth, is.maxTexture2DLayered[0], 32768);
  set(cudaDevAttrMaxTexture2DLayeredHeight, is.maxTexture2DLayered[1], 32768);
  set(cudaDevAttrMaxTexture2DLayeredLayers, is.maxTexture2DLayered[2], 2048);
  set(cudaDevAttrMaxTextureCubemapLayeredWidth, is.maxTextureCubemapLayered[0], 32768);
  set(cudaDevAttrMaxTextureCubemapLayeredLayers, is.maxTextureCubemapLayered[1], 2046);
  set(cudaDevAttrMaxSurface3DWidth, is.maxSurface3D[0], 16384);
  set(cudaDevAttrMaxSurface3DHeight, is.maxSurface3D[1], 16384);
  set(cudaDevAttrMaxSurface3DDepth, is.maxSurface3D[2], 16384);
  set(cudaDevAttrMaxSurface1DLayeredWidth, is.maxSurface1DLayered[0], 32768);
  set(cudaDevAttrMaxSurface1DLayeredLayers, is.maxSurface1DLayered[1], 2048);
  set(cudaDevAttrMaxSurface2DLayeredWidth, is.maxSurface2DLayered[0], 32768);
  set(cudaDevAttrMaxSurface2DLayeredHeight, is.maxSurface2DLayered[1], 32768);
  set(cudaDevAttrMaxSurface2DLayeredLayers, is.maxSurface2DLayered[2], 2048);
  set(cudaDevAttrMaxSurfaceCubemapLayeredWidth, is.maxSurfaceCubemapLayered[0], 32768);
  set(cudaDevAttrMaxSurfaceCubemapLayeredLayers, is.maxSurfaceCubemapLayered[1], 2046);

  attributes[cudaDevAttrMemSyncDomainCount] = 1;
  attributes[cudaDevAttrHostNumaId] = -1;
  attributes[cudaDevAttrClockRate] = card.clock_khz;
  attributes[cudaDevAttrMemoryClockRate] = card.memory_clock_khz;
  attributes[cudaDevAttrGpuOverlap] = 1;
  attributes[cudaDevAttrMaxTexture1DLinearWidth] = 1 << 28;
  attributes[cudaDevAttrSingleToDoublePrecisionPerfRatio] = card.float_to_double_ratio;
#if CUDART_VERSION >= 13000
  is.hostNumaId = attributes[cudaDevAttrHostNumaId];
#else
  is.clockRate = attributes[cudaDevAttrClockRate];
  is.memoryClockRate = attributes[cudaDevAttrMemoryClockRate];
  is.deviceOverlap = attributes[cudaDevAttrGpuOverlap];
  is.maxTexture1DLinear = attributes[cudaDevAttrMaxTexture1DLinearWidth];
  is.singleToDoublePrecisionPerfRatio = attributes[cudaDevAttrSingleToDoublePrecisionPerfRatio];
#endif
}

}  // namespace

const cudaDeviceProp& properties() { return state<Description>().is; }

int attribute_value(cudaDeviceAttr attribute) {
  require(attribute > 0 && attribute < cudaDevAttrMax, "there is no such attribute");
  return state<Description>().attributes[attribute];
}

}  // namespace emulator::runtime
