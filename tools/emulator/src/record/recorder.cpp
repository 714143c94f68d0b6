#include "record/recorder.hpp"

#include <algorithm>
#include <fstream>

#include "record/record_file.hpp"
#include "report/format.hpp"
#include "support/text.hpp"

namespace emulator::record {
namespace {

constexpr std::uint64_t max_steps_on_page = 100'000;
// For all the blocks that are recorded just in case, of which this many run at once.
constexpr std::uint64_t max_steps_in_flight = 1'000'000;
constexpr std::uint64_t usual_blocks_in_flight = 128;
constexpr std::uint64_t min_steps_in_block = 500;
constexpr std::uint64_t max_bytes_of_suspects = 256 << 20;
// In instructions, once for each warp. Recording this many takes about ten seconds.
constexpr std::uint64_t max_work_watched = 200'000'000;

bool has_source(const Function& kernel) {
  const Code& code = kernel.code();
  return code.source_map &&
         std::ranges::any_of(code.instructions, [](const Instruction& instruction) {
           return static_cast<bool>(instruction.line);
         });
}

// Thrust's kernels may have a functor of the user's in them, but the user's own come first.
bool is_users_kernel(const Function& kernel) {
  return static_cast<bool>(kernel.code().instructions[0].line);
}

}  // namespace

Recorder::Recorder(Machine& machine, const Insight& insight)
    : insight_(insight),
      selection_(Selection::parse("LAB_RECORD_SELECTION", machine.settings.record_selection)),
      machine_(machine) {}

Recorder::LaunchCount& Recorder::count_launch(const Operation& operation) {
  auto kernel = std::ranges::find(kernels_, operation.name, &LaunchCount::kernel);
  if (kernel == kernels_.end()) kernel = kernels_.insert(kernel, {operation.name});
  ++kernel->launches;
  if (operation.has_run_blocks)
    launches_[operation.id] = {kernel - kernels_.begin(), kernel->launches};
  return *kernel;
}

void Recorder::on_grid_start(Grid& grid) {
  const Launch& launch = grid.launch;
  LaunchCount& count = count_launch(grid.operation);
  if (count.launches == 1) count.blocks = launch.grid.count();
  if (has_error_ || !selection_.names(*launch.kernel) || !has_source(*launch.kernel)) return;
  ++launches_selected_;
  if (selection_.launch && selection_.launch != launches_selected_) return;

  Watched& watched = grid.attachments.get<Watched>();
  watched.names = LaunchNames::of(grid);
  if (selection_.block) watched.only_block = selection_.block->rank_in(launch.grid);
  const bool is_users = is_users_kernel(*launch.kernel);
  const bool had_users = fallback_ && is_users_kernel(*fallback_->names->launch.kernel);
  watched.has_fallback =
      !fallback_ || (is_users != had_users ? is_users : selection_.wants_last_launch);
  const std::uint64_t in_flight =
      selection_.block
          ? 1
          : std::min(launch.grid.count(),
                     grid.reach.communicates ? grid.max_resident : usual_blocks_in_flight);
  watched.max_steps = std::max(max_steps_in_flight / in_flight, min_steps_in_block);
}

void Recorder::on_block_start(Block& block) {
  Watched* watched = block.grid.attachments.find<Watched>();
  if (watched == nullptr || block.rank != watched->only_block.value_or(block.rank)) return;
  const bool is_inner = block.rank != 0 && block.rank + 1 != block.grid.launch.grid.count();
  if (is_inner && !watched->only_block && work_watched_ > max_work_watched) return;
  const bool is_fallback = watched->has_fallback && block.rank == watched->only_block.value_or(0);
  const std::uint64_t limit =
      std::min(selection_.limit.value_or(max_steps_on_page), max_steps_on_page);
  const auto record = std::make_shared<BlockRecord>(
      watched->names, block.rank, is_fallback ? limit : std::min(limit, watched->max_steps));
  stepper_of(block).start(block, UINT32_MAX, *watched->names, insight_,
                          [record](const Step& step) { record->add(step); });
  const std::lock_guard lock(watched->lock);
  watched->records[block.rank] = record;
  if (is_fallback) fallback_ = record;
}

void Recorder::on_block_end(Block& block) {
  StepObserver::on_block_end(block);
  Watched* watched = block.grid.attachments.find<Watched>();
  if (watched == nullptr) return;
  const std::lock_guard lock(watched->lock);
  if (const auto found = watched->records.find(block.rank); found != watched->records.end())
    found->second->has_ended = true;
}

void Recorder::sift(Grid& grid) {
  Watched* watched = grid.attachments.find<Watched>();
  if (watched == nullptr) return;
  flush_steps(grid);
  work_watched_ += grid.work - std::exchange(watched->work_counted, grid.work);
  std::vector<Suspect> suspects = insight_.suspects(grid);
  for (const Diagnostic& diagnostic : grid.diagnostics) {
    if (diagnostic.thread) suspects.push_back({*diagnostic.thread, diagnostic.address});
  }
  for (const auto& [thread, address] : suspects) {
    const auto found = watched->records.find(thread.block);
    if (thread.operation != grid.operation.id || found == watched->records.end()) continue;
    suspects_[{thread.operation, thread.block}] = found->second;
    if (address) found->second->keep_touches_of(*address);
  }
  std::erase_if(watched->records, [](const auto& entry) { return entry.second->has_ended; });
  for (const auto& [rank, record] : watched->records) record->end_round();

  // Most suspects have only copied some padding. The earliest are the first to go.
  std::uint64_t bytes = 0;
  for (const auto& [position, record] : suspects_) bytes += record->bytes();
  for (; bytes > max_bytes_of_suspects && suspects_.size() > 1; suspects_.erase(suspects_.begin()))
    bytes -= suspects_.begin()->second->bytes();
}

void Recorder::on_report(const Diagnostic& diagnostic) {
  reports_.push_back(diagnostic);
  const bool is_error = diagnostic.severity == Severity::error;
  if (!diagnostic.thread || has_error_ || (reported_ && !is_error)) return;
  const auto found = suspects_.find({diagnostic.thread->operation, diagnostic.thread->block});
  if (found == suspects_.end()) return;
  reported_ = found->second;
  has_error_ = is_error;
}

Json Recorder::describe_launch(std::uint64_t operation) const {
  const auto found = launches_.find(operation);
  if (found == launches_.end()) return Json::object();
  return {{"kernel", kernels_[found->second.first].kernel}, {"launch", found->second.second}};
}

void Recorder::on_program_end(std::optional<int> /*status*/) {
  Json head{{"kernels", Json::array()}, {"reports", Json::array()}};
  for (const auto& [kernel, launches, blocks] : kernels_)
    head["kernels"].push_back({{"name", kernel}, {"launches", launches}, {"blocks", blocks}});
  for (const Diagnostic& diagnostic : reports_) {
    Json& report = head["reports"].emplace_back(Json::parse(as_json(diagnostic)));
    if (diagnostic.thread) report.update(describe_launch(diagnostic.thread->operation));
    for (Json& note : report["notes"])
      note.update(describe_launch(note.value("operation", std::uint64_t{0})));
    if (const auto address = diagnostic.address) report["address"] = *address;
  }
  std::vector<std::uint32_t> words;
  if (BlockRecord* record = reported_ ? reported_.get() : fallback_.get();
      record != nullptr && !record->chunks().empty()) {
    head.update(describe_launch(record->names->operation));
    words = encode_record(*record, head);
  }

  const std::string path = machine_.settings.record.value_or("");
  std::ofstream file(path, std::ios::binary);
  file << to_text(head) << '\n';
  file.write(reinterpret_cast<const char*>(words.data()),
             std::ssize(words) * std::streamsize{sizeof words[0]});
  if (!file.flush())
    machine_.sink.report(
        {Problem::bad_setting, {}, fmt::format("cannot write the record to {}", path)});
}

}  // namespace emulator::record
