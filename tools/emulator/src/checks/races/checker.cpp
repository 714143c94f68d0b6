#include "checks/races/checker.hpp"

#include <algorithm>
#include <cstring>

#include "checks/races/access_log.hpp"
#include "checks/races/report.hpp"
#include "engine/machine.hpp"

namespace emulator::races {
namespace {

// On memory from cudaMallocAsync or a graph's allocation node.
struct AllocatedBy {
  Label label;
  Place place;
};

// Null unless the operation may run before the memory exists.
const AllocatedBy* early_for(const Allocation& memory, const Operation& operation) {
  const AllocatedBy* allocated = memory.attachments.find<AllocatedBy>();
  return allocated != nullptr && !operation.root->before.holds(allocated->place) ? allocated
                                                                                 : nullptr;
}

Findings& findings_of(const Grid& grid) { return *grid.attachments.find<Findings>(); }

// Whether threads of one launch that use an allocation in these ways could race.
bool may_race(unsigned ways) { return ways != MemoryUse::loads && ways != MemoryUse::atomics; }

// For a store that has just been made, whether it gave the memory the value that it already had.
bool stores_nothing_new(const Access& access) {
  if (access.first_stores == 0) return access.changed == 0;
  const std::uint64_t address = access.region->address + access.start;
  const StoreBuffer::Line* line =
      access.warp.block.journal->stores.find(address / StoreBuffer::line_bytes);
  return std::memcmp(line->data + address % StoreBuffer::line_bytes,
                     access.region->data + access.start, access.bytes) == 0;
}

}  // namespace

// What is worked out once for the accesses of one line to one allocation.
struct RaceChecker::Site : Footprints::Entry {
  using Key =
      std::pair<std::uint64_t, std::uint32_t>;  // the allocation's address, and the line's number
  Key key;
  bool may_be_written = false;
  mutable std::uint64_t page_with_no_rival = UINT64_MAX;  // the last that was found

  // Streams that share out an array have many rivals, and nearly all their accesses are near none.
  [[nodiscard]] bool is_near_rival(const Access& access) const {
    bool is_near = false;
    access.for_each_run([&](Range run) {
      for_each_piece<ByteSet::page_bytes>(run, [&](std::uint64_t page, Range /*part*/) {
        if (is_near || page == page_with_no_rival) return;
        is_near = std::ranges::any_of(
            rivals, [&](const Rival& rival) { return rival.mark->bytes->reaches_page(page); });
        if (!is_near) page_with_no_rival = page;
      });
    });
    return is_near;
  }
};

// On a journal.
class RaceChecker::Sites {
 public:
  template <class Make>
  const Site& get(Site::Key key, std::uint64_t resumptions, Make make) {
    if (resumptions != resumptions_ || all_.size() > max_sites) *this = {};
    resumptions_ = resumptions;
    const Site*& recent = recent_[(key.first + key.second) * 0x9e3779b97f4a7c15 >> 58];
    if (recent != nullptr && recent->key == key) [[likely]]
      return *recent;
    const auto [place, is_new] = all_.try_emplace(key);
    if (is_new) (place->second = make()).key = key;
    return *(recent = &place->second);
  }

 private:
  static constexpr std::size_t max_sites = 4096;

  std::array<const Site*, 64> recent_{};
  std::map<Site::Key, Site> all_;
  std::uint64_t resumptions_ = 0;
};

RaceChecker::RaceChecker(Machine& machine) : machine_(machine), roles_(machine.program) {}

void RaceChecker::on_enqueue(Operation& operation) {
  Membership& membership = operation.attachments.get<Membership>();
  const Operation* parent = operation.parent;
  membership.family = parent != nullptr ? parent->attachments.find<Membership>()->family
                                        : std::make_shared<Family>(operation);
  membership.member =
      &membership.family->add(operation, parent != nullptr ? &member_of(*parent) : nullptr);
  if (parent == nullptr) membership.member->before = acquired_by_host_;
}

void RaceChecker::on_device_enqueue(Operation& child, Warp& warp, unsigned lane) {
  member_of(child).before.join(order_of(warp.block).snapshot(warp.index, lane_bit(lane)));
}

void RaceChecker::on_operation_start(Operation& operation) {
  Member& member = member_of(operation);
  member.family.start(member, operation);
  if (operation.kind != Operation::Kind::kernel && operation.parent != nullptr)
    member.family.give_threads(member, nullptr);
}

void RaceChecker::on_operation_complete(Operation& operation) {
  if (operation.parent != nullptr) return;
  Footprints::finish(operation);
  operation.attachments.erase<Membership>();
}

void RaceChecker::on_host_wait() {
  const Past& known = machine_.scheduler.known_to_host();
  footprints_.forget(known);
  if (std::ranges::all_of(machine_.scheduler.last_of_each_chain(),
                          [&](const auto& last) { return known.holds(last->place); })) {
    acquired_by_host_ = {};
  }
}

void RaceChecker::check_operation(Operation& operation, const Rows& rows, std::uint32_t traits) {
  if (rows.allocation == nullptr || rows.first.count == 0) return;
  Allocation& memory = *rows.allocation;
  const Member& member = member_of(operation);
  const What what(0, traits);
  const Footprints::Entry entry =
      footprints_.enter(memory, operation, nullptr, what, operation.parent != nullptr);
  Findings findings;
  Accessor accessor;
  accessor.stamp = {member.first_thread, 0, what};
  accessor.first_of_block = member.first_thread;
  accessor.member = &member;
  std::optional<Diagnostic> race;
  for (std::uint64_t row = 0; row < rows.count; ++row) {
    entry.bytes->add_whole(rows[row]);
    if (entry.shadow != nullptr) {
      History{*entry.shadow, roles_, findings}.check(
          memory, {memory.address + rows[row].first, rows[row].count}, accessor, 0);
    }
    for (const Rival& rival : entry.rivals) {
      const auto index = race ? std::nullopt : rival.meets(memory, rows[row], what, member.before);
      if (index)
        race = explain_race(party_of(member, accessor.stamp, machine_.program), *rival.mark, memory,
                            *index);
    }
  }
  if (race) machine_.report(*race);
  for (const Race& found : findings.take_all())
    machine_.report(explain_race(found, member.family, machine_.program, nullptr));
  if (const AllocatedBy* allocated = early_for(memory, operation)) {
    machine_.report(explain_early_use(party_of(member, accessor.stamp, machine_.program),
                                      allocated->label, memory));
  }
}

void RaceChecker::on_transfer(const Transfer& transfer) {
  if (transfer.from) check_operation(transfer.operation, *transfer.from, What::reads);
  if (transfer.to) check_operation(transfer.operation, *transfer.to, What::writes);
}

void RaceChecker::on_allocate_in_stream(Operation& operation, Allocation& memory) {
  memory.attachments.get<AllocatedBy>(AllocatedBy{Label(operation), operation.place});
}

void RaceChecker::on_free_in_stream(Operation& operation, Allocation& memory) {
  check_operation(operation, {&memory, {0, memory.size}}, What::writes | What::frees);
}

void RaceChecker::on_repeat_offered(const Operation& operation, const Operation& earlier,
                                    bool& is_refused) {
  is_refused |= !Footprints::can_repeat(operation, earlier);
}

void RaceChecker::on_grid_start(Grid& grid) {
  roles_.learn(grid.reach);
  grid.attachments.get<Findings>();
  Member& member = member_of(grid.operation);
  member.family.give_threads(member, &grid.launch);
  member.family.releases |= grid.reach.releases;
  if (grid.reach.releases && member.parent == nullptr)
    member.before.join(as_clock(grid.operation.before));
}

void RaceChecker::on_commit(Grid& grid, std::span<Journal* const> journals, Shard shard) {
  for (const Journal* journal : journals) {
    if (const AccessLog* log = journal->attachments.find<AccessLog>())
      log->check(shard, journal->stores, roles_, findings_of(grid));
  }
}

void RaceChecker::on_merge(Grid& /*grid*/, Journal& journal) {
  if (AccessLog* log = journal.attachments.find<AccessLog>()) log->clear();
}

void RaceChecker::settle_shared_memory(const Block& block, bool is_over) {
  for (const auto& region : block.shared) {
    if (auto* history = region->attachments.find<SharedHistory>()) {
      history->settle(is_over, order_of(block), roles_, findings_of(block.grid), clean_lists_);
    }
  }
}

void RaceChecker::on_barrier(Block& block, unsigned barrier) {
  BlockOrder& order = order_of(block);
  if (order.holds_whole_block(block, barrier)) settle_shared_memory(block, true);
  order.complete_barrier(block, barrier);
}

void RaceChecker::on_grid_pause(Grid& grid) {
  for (const auto& block : grid.resident) settle_shared_memory(*block, false);
  for (const Race& race : findings_of(grid).take_all()) {
    grid.diagnostics.push_back(
        explain_race(race, member_of(grid.operation).family, machine_.program, &grid));
  }
}

void RaceChecker::on_device_free(Warp& warp, const Instruction& instruction, unsigned lane,
                                 Allocation& memory) {
  const What what(instruction.id, What::writes | What::frees);
  const Accessor accessor = order_of(warp.block).accessor(warp.index, what);
  const Footprints::Entry entry =
      footprints_.enter(memory, warp.block.grid.operation, &instruction, what, true);
  History{*entry.shadow, roles_, findings_of(warp.block.grid)}.check(
      memory, {memory.address, memory.size}, accessor, lane);
  for (const Rival& rival : entry.rivals) {
    const auto index = rival.meets(memory, {0, memory.size}, what, accessor.clock());
    if (!index || !warp.block.journal->is_first(Problem::data_race, instruction)) continue;
    warp.block.journal->diagnostics.push_back(
        explain_race(party_of(*accessor.member, accessor.stamp.plus(lane), machine_.program),
                     *rival.mark, memory, *index));
  }
}

RaceChecker::Site RaceChecker::enter(const Access& access, What what) {
  Block& block = access.warp.block;
  Allocation& memory = *as_allocation(*access.region);
  const Member& member = member_of(block.grid.operation);
  const unsigned ways = block.grid.memory_use.ways_of(memory) |
                        MemoryUse::way_of(access.kind, access.instruction.memory.scope);
  const bool needs_shadow = may_race(ways) || member.family.releases;
  if (const AllocatedBy* allocated = early_for(memory, block.grid.operation)) {
    const Accessor accessor = order_of(block).accessor(access.warp.index, what);
    if (!knows(accessor.clock(), allocated->place)) {
      const Party party =
          party_of(member, accessor.stamp.plus(first_lane(access.lanes)), machine_.program);
      block.journal->diagnostics.push_back(explain_early_use(party, allocated->label, memory));
    }
  }
  return {footprints_.enter(memory, block.grid.operation, &access.instruction, what, needs_shadow),
          {},
          ways != MemoryUse::loads};
}

void RaceChecker::check_rivals(const Access& access, const Site& site,
                               const Accessor& accessor) const {
  if (!site.is_near_rival(access)) return;
  const What what = accessor.stamp.what;
  const VectorClock clock = accessor.clock();
  Journal& journal = *access.warp.block.journal;
  for (const Rival& rival : site.rivals) {
    // Two kernels may both raise one flag, and a thread that has read a flag may reset it.
    const What other = rival.mark->what;
    const bool has_read_flag =
        accessor.knowledge != nullptr &&
        accessor.knowledge->clocks.flag == access.region->data + access.start;
    if (what.is_store() && access.has_one_address() && rival.mark->label.is_kernel &&
        ((other.is_store() && stores_nothing_new(access)) ||
         (other.has(What::strong | What::writes) && has_read_flag))) {
      continue;
    }
    for_each_run_of_lanes(
        access.lanes & ~access.repeats, access.follows, [&](unsigned lane, unsigned count) {
          const auto index =
              rival.meets(*access.region, {access.index(lane), std::uint64_t{count} * access.bytes},
                          what, clock);
          if (!index || !journal.is_first(Problem::data_race, access.instruction)) return;
          const Stamp stamp = accessor.stamp.plus(
              access.lane_of_thread(lane + (*index - access.index(lane)) / access.bytes));
          journal.diagnostics.push_back(
              explain_race(party_of(*accessor.member, stamp, machine_.program), *rival.mark,
                           *access.region, *index));
        });
  }
}

[[gnu::always_inline]] inline void RaceChecker::check_global(const Access& access, const Role& role,
                                                             What what, BlockOrder& order) {
  Block& block = access.warp.block;
  Journal& journal = *block.journal;
  const Site::Key key{access.region->address, role.site * 4 + static_cast<unsigned>(access.kind)};
  const Site& site =
      journal.attachments.get<Sites>().get(key, resumptions_, [&] { return enter(access, what); });
  access.for_each_run([&](Range run) { site.bytes->add(run); });
  if (site.shadow == nullptr && site.rivals.empty()) return;

  const MemoryEffect& memory = access.instruction.memory;
  Accessor accessor = order.accessor(access.warp.index, what);
  accessor.only_thread = access.only_thread;
  accessor.observes = role.observes;
  accessor.may_be_stale = access.kind == AccessKind::load && !memory.is_strong() &&
                          memory.cache != MemoryEffect::Cache::bypass;
  if (accessor.may_be_stale && site.may_be_written && block.grid.reach.communicates &&
      block.grid.reach.releases) {
    accessor.cached_lanes = order.note_cached(access);
  }
  if (!site.rivals.empty()) check_rivals(access, site, accessor);
  if (site.shadow == nullptr) return;
  if (journal.is_buffered) {
    journal.attachments.get<AccessLog>().add(access, accessor,
                                             order.knowledge_of(access.warp.index), *site.shadow);
  } else {
    History{*site.shadow, roles_, findings_of(block.grid)}.check(Touch(access), accessor);
  }
}

void RaceChecker::on_access(const Access& access) {
  const Region& region = *access.region;
  const Role& role = roles_[access.instruction.id];
  const What what(access.instruction.id, role.traits | What::traits_of(access.kind));
  BlockOrder& order = order_of(access.warp.block);
  if (region.space != Space::shared) {
    check_global(access, role, what, order);
  } else if (!role.is_all_library) {  // which is trusted with its own memory
    SharedHistory& history = region.attachments.get<SharedHistory>(region);
    if (access.only_thread || !history.defer(access, what, order)) {
      Accessor accessor = order.accessor(access.warp.index, what);
      accessor.only_thread = access.only_thread;
      accessor.observes = role.observes;
      accessor.may_be_stale =
          access.kind == AccessKind::load && !access.instruction.memory.is_strong();
      history.check(access, accessor, order, roles_, findings_of(access.warp.block.grid));
    }
  }
  // The check comes first: reading a flag does not order that read after the flag's clearing.
  // The release comes next, since the lanes of one atomic instruction also observe each other.
  if (what.has(What::strong | What::writes) && access.warp.block.grid.reach.releases)
    order.release(access);
  if (role.observes) order.observe(access);
}

std::optional<RaceChecker::Conflict> RaceChecker::find_conflict_with_host(const Allocation& memory,
                                                                          Range bytes,
                                                                          bool writes) const {
  const What what(0, writes ? What::writes : What::reads);
  const Past& past = this_host_function != nullptr ? this_host_function->before
                                                   : machine_.scheduler.known_to_host();
  for (const Rival& rival : Footprints::rivals_of(memory, past, what)) {
    const auto index = rival.mark->is_for_host
                           ? std::nullopt
                           : rival.meets(memory, bytes, what, acquired_by_host_);
    if (index) return Conflict{rival.mark, *index};
  }
  return {};
}

void RaceChecker::acquire_for_host(const Allocation& memory, Range bytes) {
  const Flags* flags = memory.attachments.find<Flags>();
  if (flags == nullptr) return;
  const auto end = flags->lower_bound(bytes.end());
  for (auto flag = flags->lower_bound(bytes.first); flag != end; ++flag)
    acquired_by_host_.join(flag->second.released);
}

}  // namespace emulator::races
