// The device as the runtime describes it.
#pragma once

#include "runtime/api.hpp"

namespace emulator::runtime {

const cudaDeviceProp& properties();
int attribute_value(cudaDeviceAttr attribute);
std::size_t limit_value(cudaLimit limit);
// A launch of the kernel settles the sizes of the heap and of printf's buffer, if it uses them.
void fix_limits_used_by(const Function& kernel);
cudaFuncCache checked(cudaFuncCache preference);
// Fails the call for any device but 0.
void check_device(int device);

}  // namespace emulator::runtime
