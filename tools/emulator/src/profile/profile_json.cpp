#include <cmath>
#include <map>

#include "profile/profile.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace emulator::profile {
namespace {

void add_counts(Json& json, const Counts& counts) {
#define EMULATOR_FIELD(name) json[#name] = counts.name;
  EMULATOR_COUNTS(EMULATOR_FIELD)
  EMULATOR_FIELD(global_atomics_on_one_address)
  EMULATOR_FIELD(shared_atomics_on_one_address)
#undef EMULATOR_FIELD
}

void add_example(Json& json, const char* name, const Example& example) {
  if (example.lanes == 0) return;
  Json offsets(warp_size, nullptr);
  for (const unsigned lane : EachLane{example.lanes}) offsets[lane] = example.offsets[lane];
  json[name] = {{"bytes", example.bytes}, {"offsets", offsets}};
}

Json json_of(SourceLine line, const Counts& counts) {
  Json json{{"file", line ? line.file->path : ""},
            {"line", line.number},
            {"source", line ? text_of(line) : ""}};
  add_counts(json, counts);
  add_example(json, "worst_global_request", counts.global_example);
  add_example(json, "worst_shared_request", counts.shared_example);
  return json;
}

void add_occupancy(Json& json, const Card& card, const Launch& launch) {
  constexpr std::array limits{"threads", "blocks", "registers", "shared memory"};
  const BlockNeeds needs = launch.block_needs();
  const Occupancy occupancy = card.occupancy(needs);
  json["blocks_per_launch"] = launch.grid.count();
  json["threads_per_block"] = needs.threads;
  json["shared_bytes_per_block"] = needs.shared_bytes;
  json["registers"] = needs.registers;
  json["spilled_bytes"] = launch.kernel->syntax.resources.spilled_bytes;
  json["blocks_per_multiprocessor"] = occupancy.blocks;
  json["occupancy"] = 1.0 * occupancy.blocks * launch.warps_per_block() * warp_size /
                      card.threads_per_multiprocessor;
  json["occupancy_limit"] = limits.at(static_cast<std::size_t>(occupancy.limit));
}

struct ByPathAndNumber {
  bool operator()(SourceLine a, SourceLine b) const {
    const auto key = [](SourceLine line) {
      return std::pair(line ? std::string_view(line.file->path) : "", line.number);
    };
    return key(a) < key(b);
  }
};

Json share(double part, double whole) {
  return whole > 0 ? Json(std::clamp(part / whole, 0.0, 1.0)) : Json();
}

std::string name_of(const Input& input) {
  const SourceLine line = input.origin.line_outside_helpers();
  return !input.name.empty() || !line ? input.name
                                      : fmt::format("{}:{}", line.file->path, line.number);
}

void add_estimate(Json& json, const Kernel& kernel, const Constants& constants) {
  const auto microseconds = [&](double cycles) { return 1e6 * constants.seconds(cycles); };
  const bool has_one = !kernel.cycles_by_limit.empty() &&
                       !kernel.largest_launch.kernel->module->target.is_for_debugger;
  json["estimated_us"] = has_one ? Json(microseconds(kernel.cycles)) : Json();
  json["limited_by"] =
      has_one ? Json(std::ranges::max_element(kernel.cycles_by_limit, {},
                                              [](const auto& each) { return each.second; })
                         ->first)
              : Json();
  json["overhead_us"] = has_one ? Json(microseconds(kernel.fixed_cycles)) : Json();
  json["share_of_peak"] = has_one ? share(kernel.busiest_cycles, kernel.cycles) : Json();
  json["dram_bytes"] = std::llround(kernel.dram_bytes);
  json["l1_hit_rate"] =
      share(kernel.read_sectors - kernel.read_sectors_from_l2, kernel.read_sectors);
  json["l2_hit_rate"] = share(kernel.read_sectors_from_l2 - kernel.read_sectors_from_dram,
                              kernel.read_sectors_from_l2);
  json["inputs"] = json["remedies"] = Json::array();
  for (const auto& [address, input] : kernel.inputs) {
    if (input.bytes > 0)
      json["inputs"].push_back({{"name", name_of(input)},
                                {"bytes", std::llround(input.bytes)},
                                {"times_read", input.read_bytes / input.bytes}});
  }
  for (const auto& [kind, remedy] : kernel.remedies) {
    if (!has_one || remedy.saved_cycles < (kernel.cycles - kernel.fixed_cycles) / 20) continue;
    const SourceLine& line = remedy.best.line;
    json["remedies"].push_back({{"kind", kind},
                                {"file", line ? line.file->path : ""},
                                {"line", line.number},
                                {"blocks", remedy.blocks},
                                {"threads_per_block", remedy.threads_per_block},
                                {"saved_us", microseconds(remedy.saved_cycles)}});
  }
}

// These are the rates that the model's benchmarks reach, which are a little under the peaks.
Json roofline_of(const Constants& constants) {
  const double cycles_per_second = 1 / constants.seconds(1);
  const auto rate = [&](Form form, double multiply_adds) {
    return 2 * multiply_adds / constants[form].cycles * constants.card.multiprocessors *
           cycles_per_second;
  };
  return {{"dram_bytes_per_second", cycles_per_second / constants.dram_byte},
          {"float_operations_per_second", rate(Form::float_, warp_size)},
          {"double_operations_per_second", rate(Form::double_, warp_size)},
          {"tensor_operations_per_second", rate(Form::tensor, 2048)}};
}

Json json_of(const Span& span) {
  constexpr std::array kinds{"kernel", "library", "copy", "set", "prefetch", "host function"};
  return {{"name", span.name},
          {"kind", kinds.at(static_cast<std::size_t>(span.kind))},
          {"stream", span.stream},
          {"start_us", 1e6 * span.start},
          {"end_us", 1e6 * span.end}};
}

Json json_of(const Machine& machine, const Kernel& kernel, const Constants& constants) {
  std::map<SourceLine, Counts, ByPathAndNumber> lines;
  Counts total;
  kernel.tally.for_each(machine.program, [&](const Instruction& instruction, const Counts& counts) {
    lines[instruction.line].add(counts);
    total.add(counts);
  });
  Json json{{"name", kernel.largest_launch.kernel->name},
            {"launches", kernel.launches},
            {"launches_from_device", kernel.launches_from_device},
            {"blocks", kernel.blocks},
            {"threads", kernel.threads},
            {"threads_that_load", kernel.tally.threads_that_load},
            {"threads_that_store", kernel.tally.threads_that_store}};
  add_occupancy(json, machine.card, kernel.largest_launch);
  add_estimate(json, kernel, constants);
  add_counts(json, total);
  json["lines"] = Json::array();
  double all_lines = 0;
  for (const auto& [line, cycles] : kernel.cycles_by_line) all_lines += cycles;
  for (const auto& [line, counts] : lines) {
    const auto cycles = kernel.cycles_by_line.find(line);
    json["lines"].emplace_back(json_of(line, counts))["time_share"] =
        cycles != kernel.cycles_by_line.end() && all_lines > 0 ? cycles->second / all_lines : 0;
  }
  return json;
}

}  // namespace

std::string Profile::to_json() const {
  const Constants& constants = meter_.constants();
  Json json{{"card", machine_.card.key},
            {"card_name", machine_.card.name},
            {"median_error", constants.is_measured ? Json(constants.median_error) : Json()},
            {"roofline", roofline_of(constants)},
            {"estimated_us", 1e6 * (end_ - start_)},
            {"not_estimated", not_estimated_},
            {"kernels", Json::array()},
            {"copies", Json::object()},
            {"timeline", Json::array()},
            {"timeline_left_out", spans_left_out_}};
  for (const Span& span : timeline_) json["timeline"].push_back(json_of(span));
  for (const Kernel& kernel : kernels_)
    json["kernels"].push_back(json_of(machine_, kernel, constants));
  for (const auto& [direction, total] : copies_)
    json["copies"][direction] = {{"count", total.count}, {"bytes", total.bytes}};
  return to_text(json);
}

}  // namespace emulator::profile
