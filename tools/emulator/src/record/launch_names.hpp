// The names that the steps of one launch use. Any of its blocks may ask for one at any time.
#pragma once

#include <deque>
#include <map>
#include <mutex>

#include "engine/grid.hpp"
#include "record/step.hpp"

namespace emulator::record {

class LaunchNames {
 public:
  explicit LaunchNames(const Grid& grid);
  // The trace and the record share them, and may keep them when the grid has gone.
  static std::shared_ptr<LaunchNames> of(const Grid& grid);

  const CallPath& path_of(const Frame& frame);
  const Array& array_for(const Warp& warp, const Instruction& access, const Region& region);

  struct Argument {
    const SourceVariable* variable;
    std::span<const std::byte> bytes;
  };
  [[nodiscard]] const std::vector<Argument>& arguments() const { return arguments_; }
  // The arrays that those point to, whether or not they are used.
  [[nodiscard]] std::vector<const Array*> argument_arrays() const;

  const Launch launch;
  const std::uint64_t operation;
  const std::uint16_t grid_serial;

 private:
  struct PointerArgument {
    std::uint64_t offset;  // among the parameters
    const Array* array;
  };

  void add_arguments(const Memory& memory);
  [[nodiscard]] const Array* argument_for(const Code& code, const Instruction& access,
                                          const Region& region) const;
  [[nodiscard]] Array describe(const Warp& warp, const Instruction& access,
                               const Region& region) const;
  const Array& keep(const Array& array);

  std::vector<Argument> arguments_;
  std::vector<PointerArgument> pointers_;

  std::mutex lock_;
  std::map<std::tuple<const CallPath*, const Instruction*, const Code*>, CallPath> paths_;
  std::map<std::tuple<std::uint64_t, std::string, const DataType*>, Array> arrays_;
  std::map<std::pair<std::uint32_t, std::uint64_t>, const Array*> by_access_;
};

}  // namespace emulator::record
