// The functions of cuda_emulator.h, by which a program profiles and times a part of itself.
#include <cuda_emulator.h>

#include <optional>

#include "profile/event_times.hpp"
#include "profile/profile.hpp"
#include "runtime/stream.hpp"

using namespace emulator;
using runtime::machine;

namespace {

struct ProfileOfPart {
  std::optional<profile::Profile> profile;
  std::string json;
};

struct Flush : runtime::BriefCommand {
  void run(Work& work) const override {
    profile::Meter& meter = profile::Meter::of(machine());
    const profile::CopyCost& cost = meter.constants().copies.at("set");
    work.duration = meter.constants().seconds(cost.start + 2 * cost.byte * machine().card.l2_bytes);
    meter.empty_the_caches();
  }
};

}  // namespace

void cudaEmulatorBeginProfile() {
  const std::lock_guard lock(machine().lock);
  runtime::state<ProfileOfPart>().profile.emplace(machine()).start();
  machine().attachments.get<profile::KnowsOfEstimates>();
}

const char* cudaEmulatorEndProfile() {
  const std::lock_guard lock(machine().lock);
  auto& [profile, json] = runtime::state<ProfileOfPart>();
  if (!profile) profile.emplace(machine());
  json = profile->to_json();
  profile.reset();
  return json.c_str();
}

double cudaEmulatorSeconds() {
  const std::lock_guard lock(machine().lock);
  machine().observers.on_timestamp();
  return machine().clock.now();
}

void cudaEmulatorFlushCache() {
  runtime::api_call(__func__, [] { runtime::submit(nullptr, std::make_shared<Flush>()); });
}
