// A kernel cannot return a value or throw. So each step takes a Status in device memory, which the
// caller sets to `sorted`, and which the step changes if it has to give up.
#pragma once

enum class Status : unsigned { sorted, launch_failed, too_deep, leaf_too_long };

inline const char* describe(Status status) {
  if (status == Status::launch_failed) return "gave up: a launch from the device failed";
  if (status == Status::too_deep) return "gave up: the pivots were too poor to finish in time";
  if (status == Status::leaf_too_long)
    return "gave up: the pivots were too poor to make short leaves";
  return "sorted";
}
