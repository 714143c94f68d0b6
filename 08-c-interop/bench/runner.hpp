// Each step and baseline, set up for one job. What it keeps between runs lives as long as it does.
#pragma once

#include <functional>

#include "job.hpp"

struct Runner {
  std::function<void()> run;  // the part that is timed
  // Where the arrays live on the device, these copy the job's y there and back.
  std::function<void()> upload = [] {};
  std::function<void()> download = [] {};
};

Runner one_shot_runner(Job& job);
Runner handle_runner(Job& job);
Runner resident_runner(Job& job);
Runner fused_runner(Job& job);

Runner direct_runner(Job& job);
Runner cpu_runner(Job& job);
Runner cpu_fused_runner(Job& job);
Runner cublas_runner(Job& job);
