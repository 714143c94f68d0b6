#include "checks/unset/transfers.hpp"

#include "checks/unset/bytes.hpp"
#include "engine/describe.hpp"
#include "engine/machine.hpp"
#include "support/text.hpp"

namespace emulator::unset {
namespace {

std::string shape_of(Dim3 size) {
  if (size.z > 1) return fmt::format("{} x {} x {}", size.x, size.y, size.z);
  return size.y > 1 ? fmt::format("{} x {}", size.x, size.y) : std::to_string(size.x);
}

// The bytes of a copy that nothing has written.
class Holes {
 public:
  explicit Holes(const ShadowMemory& shadow) : writer_(shadow.writer()) {}

  // A struct's padding is always narrower than its widest member.
  void add(Range hole) {
    if (hole.count < (writer_ != nullptr ? writer_->widest_store : 1)) return;
    const bool goes_on = count_ != 0 && hole.first == end_;  // as the rows of a packed matrix do
    end_ = hole.end();
    if (!goes_on && ++count_ <= 3) shown_.push_back(hole);
    if (goes_on && count_ <= 3) shown_.back().count += hole.count;
    bytes_ += hole.count;
    is_in_elements_ &=
        writer_ != nullptr && (hole.first | hole.count) % writer_->element_bytes == 0;
  }
  [[nodiscard]] bool empty() const { return count_ == 0; }

  // The emulator cannot see what the host does with a copy, and a program may rightly copy a buffer
  // that is only partly filled. So this is only a warning.
  [[nodiscard]] Diagnostic explain(const Transfer& transfer, const Rows& from) const {
    const unsigned unit = is_in_elements_ ? writer_->element_bytes : 1;
    std::vector<std::string> runs;
    for (const Range hole : shown_) {
      const std::uint64_t first = hole.first / unit, last = hole.end() / unit - 1;
      runs.push_back(first == last ? std::to_string(first) : fmt::format("{} to {}", first, last));
    }
    if (count_ > shown_.size())
      runs.push_back(fmt::format("and {}", counted(count_ - shown_.size(), "more run")));
    const char* noun = unit > 1 ? "elements" : "bytes";
    Diagnostic report{.problem = Problem::unwritten_copy,
                      .line = transfer.operation.origin.line(),
                      .message = fmt::format("never written: this copies {} {}{} to the host, and "
                                             "nothing has written {} of them: {} {}",
                                             from.first.count * from.count / unit, noun,
                                             unit > 1 ? fmt::format(" of {} bytes", unit) : "",
                                             bytes_ / unit, noun, fmt::join(runs, ", ")),
                      .notes = allocation_notes(*from.allocation),
                      .fix = "check that the kernel ran, and that it writes to this array",
                      .severity = Severity::warning};
    if (writer_ == nullptr) {
      report.notes.insert(report.notes.begin(),
                          {{}, "no launch has written to " + describe_region(*from.allocation)});
      return report;
    }
    report.notes.insert(
        report.notes.begin(),
        {writer_->origin.line(),
         fmt::format("the last launch that wrote to it, `{}`, left them out. It had {} blocks of "
                     "{} threads",
                     writer_->name, shape_of(writer_->grid), shape_of(writer_->block))});
    report.fix = advice(unit) + ". If the rest is not meant to be used, copy only the part that is";
    return report;
  }

 private:
  [[nodiscard]] std::string advice(unsigned unit) const {
    const std::uint64_t threads = writer_->grid.count() * writer_->block.count();
    if (writer_->grid.y * writer_->block.y > 1) {
      return "check that the grid covers the array: x must span the width, and y the height, each "
             "rounded up";
    }
    const bool ran_out_of_threads =
        count_ == 1 && shown_[0].first != 0 && shown_[0].first / unit % threads == 0;
    if (!ran_out_of_threads) return "check the kernel's indices and conditions";
    return fmt::format(
        "the kernel had {} threads, which is too few. Round the number of blocks up: (n + threads "
        "- 1) / threads",
        threads);
  }

  const ShadowMemory::Writer* writer_;
  std::vector<Range> shown_;
  std::uint64_t count_ = 0;
  std::uint64_t end_ = 0;  // of the last hole
  std::uint64_t bytes_ = 0;
  bool is_in_elements_ = true;
};

// Calls visit(range, source) for the unset bytes of a row, in runs that have one source.
template <class Visit>
void for_each_unset_run(const ShadowMemory& shadow, Range row, Visit visit) {
  shadow.for_each_unset_run(row, [&](Range run) {
    if (!shadow.has_results()) return visit(run, nullptr);
    for (std::uint64_t first = run.first, end = first; first < run.end(); first = end) {
      const Source* source = shadow.source_at(first);
      while (end < run.end() && shadow.source_at(end) == source) ++end;
      visit(Range{first, end - first}, source);
    }
  });
}

void check_copy_to_host(Machine& machine, const Transfer& transfer, const Rows& rows,
                        const ShadowMemory& from) {
  Holes holes(from);
  std::vector<const Source*> sources;
  for (std::uint64_t row = 0; row < rows.count; ++row) {
    for_each_unset_run(from, rows[row], [&](Range run, const Source* source) {
      if (source == nullptr) holes.add(run);
      if (source != nullptr && std::ranges::count(sources, source) == 0) sources.push_back(source);
    });
  }
  for (const Source* source : sources) {
    machine.report(explain(*source, {transfer.operation.origin.line(),
                                     "a result that depends on it is copied to the host here"}));
  }
  // After an error, that a kernel has left work undone is no news.
  if (!holes.empty() && sources.empty() && !machine.has_reported_errors())
    machine.report(holes.explain(transfer, rows));
}

// A library computes with all that it is given.
void check_input(Machine& machine, const Transfer& transfer, const Rows& rows,
                 const ShadowMemory& shadow) {
  std::optional<Diagnostic> report;
  for (std::uint64_t row = 0; row < rows.count && !report; ++row) {
    for_each_unset_run(shadow, rows[row], [&](Range run, const Source* source) {
      if (report) return;
      const Operation& call = transfer.operation;
      if (source != nullptr) {
        report = explain(
            *source, {call.origin.line(),
                      fmt::format("a result that depends on it is given to {} here", call.name)});
        return;
      }
      report = {
          Problem::uninitialized_value, call.origin.line(),
          fmt::format("uninitialized value: {} reads byte {} of {}, which nothing has written",
                      call.name, run.first, describe_region(*rows.allocation)),
          allocation_notes(*rows.allocation),
          "fill all of each input first, and check its sizes and its leading dimension. The result "
          "is an input too, unless beta is 0"};
    });
  }
  if (report) machine.report(*report);
}

ShadowMemory* shadow_of(const Rows& rows) {
  return rows.allocation != nullptr ? shadow_memory_of(*rows.allocation) : nullptr;
}

// Marks the target as set, but for what comes from unset bytes of the source.
void copy_shadow(const Rows& source, const ShadowMemory* from, const Rows& target,
                 ShadowMemory& to) {
  for (std::uint64_t row = 0; row < target.count; ++row) {
    const Range written = target[row];
    std::vector<std::pair<Range, const Source*>> unset_runs;
    if (from != nullptr) {
      const Range read = source[row];
      for_each_unset_run(*from, read, [&](Range run, const Source* origin) {
        unset_runs.emplace_back(Range{run.first - read.first + written.first, run.count}, origin);
      });
    }
    if (to.set(written) || !unset_runs.empty()) ++target.allocation->shadow_version;
    for (const auto& [run, origin] : unset_runs) to.unset(run, origin);
  }
}

}  // namespace

void follow_transfer(Machine& machine, const Transfer& transfer) {
  const Rows source = transfer.from.value_or(Rows{});
  const ShadowMemory* from = shadow_of(source);
  if (from != nullptr && from->all_set()) from = nullptr;
  if (!transfer.to) {
    if (from != nullptr) check_input(machine, transfer, source, *from);
  } else if (ShadowMemory* to = shadow_of(*transfer.to)) {
    copy_shadow(source, from, *transfer.to, *to);
  } else if (from != nullptr) {
    check_copy_to_host(machine, transfer, source, *from);
  }
}

}  // namespace emulator::unset
