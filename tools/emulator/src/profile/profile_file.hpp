#pragma once

#include <fstream>
#include <memory>
#include <utility>

#include "profile/profile.hpp"

namespace emulator::profile {

// For LAB_PROFILE: profiles the whole run, or else what lies between cudaProfilerStart and
// cudaProfilerStop, and writes that when the program ends.
class ProfileFile : public Observer {
 public:
  ProfileFile(Machine& machine, const std::string& path)
      : machine_(machine), path_(path), file_(path) {
    if (!file_) machine.stop(failure());
    profile_->start();
  }

  void on_profiler_switch(bool is_on) override {
    if (is_on && !std::exchange(has_ranges_, true)) profile_ = std::make_unique<Profile>(machine_);
    is_on ? profile_->start() : profile_->stop();
  }

  void on_program_end(std::optional<int> /*status*/) override {
    if (!(file_ << profile_->to_json() << '\n' << std::flush)) machine_.report(failure());
  }

 private:
  [[nodiscard]] Diagnostic failure() const {
    return {.problem = Problem::bad_setting, .message = "cannot write the profile to " + path_};
  }

  Machine& machine_;
  std::string path_;
  std::ofstream file_;
  std::unique_ptr<Profile> profile_ = std::make_unique<Profile>(machine_);
  bool has_ranges_ = false;
};

}  // namespace emulator::profile
