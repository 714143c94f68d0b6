#pragma once

#include <algorithm>
#include <queue>
#include <vector>

namespace emulator::profile {

// Gives blocks to multiprocessors as a card does: each goes to the first place that is free. It
// knows their times only roughly, so its answers are shares of the whole.
class Spread {
 public:
  struct BlockTimes {
    double longest_path;  // through its warps and barriers
    double all_paths;     // the sum of its warps' own
    double work;
  };

  Spread(unsigned multiprocessors, unsigned places) : places_(places), work_(multiprocessors) {}

  void add(const BlockTimes& block) {
    auto [time, place] = std::pair(0.0, static_cast<unsigned>(busy_.size()));
    if (place == places_) {
      std::tie(time, place) = busy_.top();
      busy_.pop();
    }
    busy_.emplace(time + block.longest_path, place);
    end_ = std::max(end_, time + block.longest_path);
    work_[place % work_.size()] += block.work;
    all_work_ += block.work;
    all_paths_ += block.all_paths;
    most_work_ = std::max(most_work_, block.work);
    ++blocks_;
  }

  // The busiest multiprocessor's share of the work. Once blocks wait for a place, one that falls
  // behind is given fewer.
  [[nodiscard]] double busiest_share() const {
    const double even = all_work_ / static_cast<double>(work_.size());
    const double most = std::ranges::max(work_);
    return (blocks_ > places_ ? std::min(most, even + most_work_) : most) /
           std::max(all_work_, 1.0);
  }
  // The share of all the warps' waits that lie on the way to the launch's end.
  [[nodiscard]] double critical_share() const { return end_ / std::max(all_paths_, 1.0); }

 private:
  using Place = std::pair<double, unsigned>;  // when it is free, and its number

  unsigned places_;
  std::priority_queue<Place, std::vector<Place>, std::greater<>> busy_;
  std::vector<double> work_;
  double end_ = 0, all_work_ = 0, all_paths_ = 0, most_work_ = 0;
  std::uint64_t blocks_ = 0;
};

}  // namespace emulator::profile
