#include "runtime/handles.hpp"

#include "support/text.hpp"

namespace emulator::runtime {

void Handles::destroy(const void* handle) {
  constexpr std::size_t kept = 4096;
  auto entry = live_.extract(handle);
  if (!entry) return;
  destroyed_.push_back(std::move(entry.mapped().object));
  if (destroyed_.size() <= kept) return;
  const std::shared_ptr<void> oldest =
      std::move(destroyed_.front());  // it may destroy others in turn
  destroyed_.pop_front();
}

void Handles::destroy_all() { lost_in_reset_.merge(live_); }

// Code that cleans up often passes a null handle, or comes after a reset, and means no harm.
void Handles::check(const void* handle, const std::type_info& type, const char* noun,
                    cudaError_t error) const {
  const auto found = live_.find(handle);
  if (found != live_.end() && *found->second.type == type) return;
  if (handle == nullptr) fail(error, fmt::format("the {} is null", noun));
  if (lost_in_reset_.contains(handle))
    fail(error, fmt::format("cudaDeviceReset has destroyed the {}", noun));
  throw ApiError{.code = error,
                 .reason = fmt::format("the {} was never created, or has been destroyed", noun),
                 .is_misuse = true};
}

}  // namespace emulator::runtime
