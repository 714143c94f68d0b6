#include "checks/races/footprints.hpp"

#include <algorithm>

#include "checks/races/history.hpp"

namespace emulator::races {
namespace {

// A program may launch without end and never wait. So on each chain, all but an allocation's last
// few footprints count as the first one's. That can hide a race, but cannot make one up.
constexpr std::size_t footprints_kept_apart = 32;
constexpr std::size_t shadows_kept = 4;

// On an allocation, the oldest first.
struct Trail {
  std::vector<std::shared_ptr<Footprint>> footprints;
  std::size_t size_to_merge_at = footprints_kept_apart;
};

// On the root of a family.
struct Trodden {
  struct Step {
    std::weak_ptr<Allocation> allocation;
    std::weak_ptr<Footprint> footprint;
  };
  std::vector<Step> steps;
  std::vector<std::shared_ptr<Footprint>> kept;  // of all the steps, if the launch may be repeated
};

bool are_same_site(const Mark& a, const Label& label, SourceLine line, What what) {
  return a.line == line && a.what.traits() == what.traits() && a.label.origin == label.origin &&
         a.label.name == label.name;
}

void merge_into(std::shared_ptr<Footprint>& older, const Footprint& newer) {
  Footprint& merged = own_copy(older);
  merged.has_lost_threads |= merged.shadow || newer.shadow || newer.has_lost_threads;
  merged.shadow = nullptr;
  for (const Mark& mark : newer.marks) {
    const auto same = std::ranges::find_if(merged.marks, [&](const Mark& held) {
      return are_same_site(held, mark.label, mark.line, mark.what);
    });
    if (same == merged.marks.end()) {
      merged.marks.push_back(mark);
    } else if (same->bytes != mark.bytes) {
      if (same->bytes.use_count() != 1) same->bytes = same->bytes->copy();
      same->bytes->add(*mark.bytes);
    }
  }
}

void shorten(Trail& trail) {
  auto& all = trail.footprints;
  if (all.size() > shadows_kept) {
    Footprint& old = *all[all.size() - shadows_kept - 1];
    if (old.is_finished && old.shadow) {
      old.has_lost_threads = true;
      old.shadow = nullptr;
      old.family = nullptr;
    }
  }
  if (all.size() <= trail.size_to_merge_at) return;
  std::map<std::uint32_t, std::size_t> first_on_chain;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (!all[i]->is_finished) continue;
    const auto [first, is_new] = first_on_chain.try_emplace(all[i]->place.chain, i);
    if (is_new) continue;
    merge_into(all[first->second], *all[i]);
    all.erase(all.begin() + static_cast<std::ptrdiff_t>(i));
    return;
  }
  trail.size_to_merge_at *= 2;  // it has as many chains
}

}  // namespace

std::optional<std::uint64_t> Rival::meets(const Region& allocation, Range bytes, What what,
                                          const VectorClock& clock) const {
  const std::optional<std::uint64_t> first = mark->bytes->first_in(bytes);
  if (!first || clock.empty()) return first;
  if (knows(clock, footprint->place) || footprint->has_lost_threads) return {};
  if (!footprint->shadow || !footprint->family->releases) return first;
  const Range addresses{allocation.address + *first, bytes.end() - *first};
  const auto unknown = find_unknown(*footprint->shadow, *footprint->family, addresses, what, clock);
  return unknown && mark->bytes->first_in({*unknown - allocation.address, 1})
             ? std::optional(*unknown - allocation.address)
             : std::nullopt;
}

void Footprints::add_allocation(Allocation& allocation) { allocation.attachments.get<Trail>(); }

const std::vector<std::shared_ptr<Footprint>>& Footprints::of(const Allocation& allocation) {
  return allocation.attachments.find<Trail>()->footprints;
}

std::vector<Rival> Footprints::rivals_of(const Allocation& allocation, const Past& past,
                                         What what) {
  std::vector<Rival> rivals;
  for (const auto& footprint : of(allocation)) {
    if (past.holds(footprint->place)) continue;
    for (const Mark& mark : footprint->marks) {
      // Two kernels' flags are there to be used at the same time.
      const bool are_flags = mark.what.has(What::strong) && what.has(What::strong) &&
                             !mark.what.has(What::block_scope) && !what.has(What::block_scope);
      if (conflict(mark.what, what, false) && !are_flags)
        rivals.push_back({footprint.get(), &mark});
    }
  }
  std::ranges::reverse(rivals);  // the latest says most
  return rivals;
}

void Footprints::add(Allocation& allocation, const Operation& root,
                     const std::shared_ptr<Footprint>& footprint) {
  allocation.attachments.find<Trail>()->footprints.push_back(footprint);
  in_use_.insert(&allocation);
  Trodden& trodden = root.attachments.get<Trodden>();
  if (trodden.steps.size() == trodden.steps.capacity() && !root.may_be_repeated) {
    std::erase_if(trodden.steps,
                  [](const Trodden::Step& step) { return step.footprint.expired(); });
    trodden.steps.reserve(2 * trodden.steps.size());
  }
  trodden.steps.push_back({allocation.weak_from_this(), footprint});
  if (root.may_be_repeated) trodden.kept.push_back(footprint);
}

Footprints::Entry Footprints::enter(Allocation& allocation, const Operation& operation,
                                    const Instruction* instruction, What what, bool needs_shadow) {
  const std::lock_guard lock(lock_);
  const Operation& root = *operation.root;
  const auto& all = of(allocation);
  const auto own = std::find_if(all.rbegin(), all.rend(),
                                [&](const auto& each) { return each->place == root.place; });
  std::shared_ptr<Footprint> footprint = own != all.rend() ? *own : nullptr;
  if (!footprint)
    add(allocation, root, footprint = std::make_shared<Footprint>(Footprint{root.place}));
  if (needs_shadow && !footprint->shadow) {
    footprint->shadow = std::make_shared<Shadow>(allocation);
    footprint->family = root.attachments.find<Membership>()->family;
  }

  const Label& label = member_of(operation).label;
  const SourceLine line = instruction != nullptr ? instruction->line : SourceLine{};
  // The marks are kept in an order that does not depend on which thread came first.
  auto& marks = footprint->marks;
  auto mark = std::ranges::find_if(
      marks, [&](const Mark& held) { return are_same_site(held, label, line, what); });
  if (mark == marks.end()) {
    const bool is_for_host = instruction != nullptr && what.has(What::strong) &&
                             instruction->memory.scope == Scope::system;
    const auto later = std::ranges::find_if(marks, [&](const Mark& held) {
      return std::pair(held.line.number, held.what.traits()) >
             std::pair(line.number, what.traits());
    });
    mark = marks.insert(
        later, {label, line, what, is_for_host, std::make_shared<ByteSet>(allocation.size)});
  }
  Past past = root.before;
  past.add(root.place);
  return {mark->bytes.get(), needs_shadow ? footprint->shadow.get() : nullptr,
          rivals_of(allocation, past, what)};
}

std::vector<std::pair<AllocationPointer, std::shared_ptr<Footprint>>> Footprints::on_host_memory(
    const Operation& operation) {
  std::vector<std::pair<AllocationPointer, std::shared_ptr<Footprint>>> found;
  const Trodden* trodden = operation.root->attachments.find<Trodden>();
  if (trodden == nullptr) return found;
  for (const Trodden::Step& step : trodden->steps) {
    const AllocationPointer allocation = step.allocation.lock();
    const std::shared_ptr<Footprint> footprint = step.footprint.lock();
    if (allocation && footprint && !allocation->freed && allocation->host_can_reach())
      found.emplace_back(allocation, footprint);
  }
  return found;
}

void Footprints::finish(const Operation& root) {
  const Trodden* trodden = root.attachments.find<Trodden>();
  if (trodden == nullptr) return;
  for (const Trodden::Step& step : trodden->steps) {
    const AllocationPointer allocation = step.allocation.lock();
    if (const std::shared_ptr<Footprint> footprint = step.footprint.lock()) {
      footprint->is_finished = true;
      if (footprint->family && !footprint->family->releases)
        footprint->shadow = nullptr, footprint->family = nullptr;
    }
    if (allocation && !allocation->freed) shorten(*allocation->attachments.find<Trail>());
  }
}

void Footprints::forget(const Past& known_to_host) {
  std::erase_if(in_use_, [&](Allocation* allocation) {
    auto& all = allocation->attachments.find<Trail>()->footprints;
    std::erase_if(all,
                  [&](const auto& footprint) { return known_to_host.holds(footprint->place); });
    return all.empty();
  });
}

bool Footprints::can_repeat(const Operation& operation, const Operation& earlier) {
  const Trodden* trodden = earlier.attachments.find<Trodden>();
  for (std::size_t i = 0; trodden != nullptr && i < trodden->kept.size(); ++i) {
    const AllocationPointer allocation = trodden->steps[i].allocation.lock();
    for (const Mark& mark : trodden->kept[i]->marks) {
      if (!rivals_of(*allocation, operation.before, mark.what).empty()) return false;
    }
  }
  return true;
}

void Footprints::repeat(const Operation& operation, const Operation& earlier) {
  const Trodden* trodden = earlier.attachments.find<Trodden>();
  for (std::size_t i = 0; trodden != nullptr && i < trodden->kept.size(); ++i) {
    const AllocationPointer allocation = trodden->steps[i].allocation.lock();
    const auto again = std::make_shared<Footprint>(*trodden->kept[i]);
    again->place = operation.place;
    for (Mark& mark : again->marks) mark.label = Label(operation);
    // It says all that an earlier repeat did.
    std::erase_if(allocation->attachments.find<Trail>()->footprints, [&](const auto& held) {
      return operation.before.holds(held->place) &&
             std::ranges::equal(held->marks, again->marks, {}, &Mark::bytes, &Mark::bytes);
    });
    add(*allocation, operation, again);
  }
}

}  // namespace emulator::races
