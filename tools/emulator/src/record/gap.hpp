#pragma once

#include <map>

#include "record/step.hpp"

namespace emulator::record {

// Steps that have been left out. What they left in variables and in shared memory is kept, so the
// steps after them still show true values.
class Gap {
 public:
  void add(const Step& step);

  [[nodiscard]] std::uint64_t count() const { return count_; }
  // For each warp, its last step there, with the effects of them all. They are in their order.
  [[nodiscard]] std::vector<Step> summary() const;

 private:
  // Bytes, of which some have been written.
  class Image {
   public:
    void write(std::size_t first, const Values& values, unsigned lane);
    // 4, unless some word has been written only in part.
    [[nodiscard]] unsigned unit() const;
    [[nodiscard]] std::size_t size() const { return bytes_.size(); }
    // Lane i gets the bytes at first + i * stride.
    [[nodiscard]] Values read(std::size_t first, std::size_t stride, unsigned bytes) const;

   private:
    enum class State : std::uint8_t { untouched, set, unset };
    std::vector<std::byte> bytes_;
    std::vector<State> states_;
  };

  struct VariableImage {
    const CallPath* path;
    const SourceVariable* variable;
    Image image;  // lane by lane
  };
  struct WarpPart {
    std::uint64_t time = 0;
    StepHead last;
    std::vector<VariableImage> variables;
  };

  std::uint64_t count_ = 0;
  std::map<unsigned, WarpPart> warps_;
  std::map<std::uint64_t, std::pair<const Array*, Image>> shared_;  // by address
};

}  // namespace emulator::record
