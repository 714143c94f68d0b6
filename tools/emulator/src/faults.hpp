// Reports of faults, in terms of the user's source.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace emulator {

using CallStack = std::vector<const void*>;

CallStack call_stack();

// "file:line", followed by the lines that called it.
std::string describe_code(const CallStack& stack);

// "block (1,0,0), thread (5,0,0)", for a block of the running grid.
std::string describe_thread(std::uint32_t block_serial, unsigned thread);

// The running line, with its kernel, block and thread if it is in one.
std::string describe_here();

// Prints the fault and ends the program with status 1.
[[noreturn]] void report(const std::string& fault, const std::vector<std::string>& details);

}  // namespace emulator
