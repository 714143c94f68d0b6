// Without -G, PTX does not say what an array holds: it may copy a float as a .u32.
#pragma once

#include "record/step.hpp"

namespace emulator::record {

// Works that out from the kernel's signature, or else from what is done with the values.
const DataType& infer_element_type(const Code& code, const Instruction& access);

}  // namespace emulator::record
