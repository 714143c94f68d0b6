#include <map>

#include "profile/profile.hpp"
#include "support/json.hpp"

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

Json json_of(const Machine& machine, const Kernel& kernel) {
  std::map<SourceLine, Counts, ByPathAndNumber> lines;
  Counts total;
  kernel.tally.for_each(machine.program, [&](const Instruction& instruction, const Counts& counts) {
    lines[instruction.line].add(counts);
    total.add(counts);
  });
  Json json{{"name", kernel.function->name},
            {"launches", kernel.launches},
            {"launches_from_device", kernel.launches_from_device},
            {"blocks", kernel.blocks},
            {"threads", kernel.threads},
            {"threads_that_load", kernel.tally.threads_that_load},
            {"threads_that_store", kernel.tally.threads_that_store}};
  add_occupancy(json, machine.card, kernel.largest_launch);
  add_counts(json, total);
  json["lines"] = Json::array();
  for (const auto& [line, counts] : lines) json["lines"].push_back(json_of(line, counts));
  return json;
}

}  // namespace

std::string Profile::to_json() const {
  Json json{{"card", machine_.card.key}, {"kernels", Json::array()}, {"copies", Json::object()}};
  for (const Kernel& kernel : kernels_) json["kernels"].push_back(json_of(machine_, kernel));
  for (const auto& [direction, total] : copies_)
    json["copies"][direction] = {{"count", total.count}, {"bytes", total.bytes}};
  return to_text(json);
}

}  // namespace emulator::profile
