// The functions of cuda_emulator.h, by which a program profiles a part of itself.
#include <cuda_emulator.h>

#include <optional>

#include "profile/profile.hpp"
#include "runtime/api.hpp"

using namespace emulator;
using runtime::machine;

namespace {

struct ProfileOfPart {
  std::optional<profile::Profile> profile;
  std::string json;
};

}  // namespace

void cudaEmulatorBeginProfile() {
  const std::lock_guard lock(machine().lock);
  runtime::state<ProfileOfPart>().profile.emplace(machine()).start();
}

const char* cudaEmulatorEndProfile() {
  const std::lock_guard lock(machine().lock);
  auto& [profile, json] = runtime::state<ProfileOfPart>();
  if (!profile) profile.emplace(machine());
  json = profile->to_json();
  profile.reset();
  return json.c_str();
}
