#include "record/launch_names.hpp"

#include "engine/describe.hpp"
#include "engine/machine.hpp"
#include "record/element_types.hpp"
#include "record/scalars.hpp"
#include "support/text.hpp"

namespace emulator::record {
namespace {

// Null without -G.
const ptx::SourceScope* outermost_scope(const Code& code) {
  if (!code.source_map || code.source_map->positions.empty()) return nullptr;
  const ptx::SourceScope* scope = code.source_map->positions[0].scope;
  while (scope != nullptr && scope->parent != nullptr) scope = scope->parent;
  return scope;
}

// All `extern __shared__` arrays have one address, so the access's own pointers come first.
const SourceVariable* declaration_of(const Region& region, const Code& code,
                                     const Instruction& access, const Reach& reach) {
  const auto find = [&](const Code& user, Pointers among) -> const SourceVariable* {
    for (std::size_t i = 0; i < user.pointers.size(); ++i) {
      const Pointer& pointer = user.pointers[i];
      if ((among >> i & 1) != 0 && pointer.kind != Pointer::Kind::parameter &&
          pointer.value == region.address)
        return user.function->module->debug_info().variable_named(pointer.name);
    }
    return nullptr;
  };
  const SourceVariable* found = find(code, access.memory.pointers);
  for (std::size_t i = 0; found == nullptr && i < reach.codes.size(); ++i)
    found = find(*reach.codes[i], ~Pointers{0});
  return found;
}

std::string name_of(const Region& region) {
  if (!region.name.empty()) return region.name;
  if (region.space == Space::shared) return "dynamic shared memory";
  const std::vector<Note> notes = allocation_notes(region);
  if (notes.empty() || !notes[0].line) return describe_region(region);
  return fmt::format("the allocation of {}:{}", notes[0].line.file->path, notes[0].line.number);
}

// If a type is made of nothing but integers of one size, that size. Otherwise 0.
std::uint64_t integer_bytes(const DataType& whole) {
  using enum DataType::Kind;
  const DataType& type = innermost_element(whole);
  if (type.kind == signed_integer || type.kind == unsigned_integer) return type.bytes;
  if (type.members.empty()) return 0;
  const std::uint64_t bytes = integer_bytes(*type.members[0].type);
  const auto is_alike = [&](const DataType::Member& member) {
    return member.bits == 0 && integer_bytes(*member.type) == bytes;
  };
  return std::ranges::all_of(type.members, is_alike) ? bytes : 0;
}

// Whether the kernel has cast bytes or integers to something else, as CUB does with its storage.
bool is_cast(const DataType& declared, const Instruction& access) {
  const DataType& element = innermost_element(declared);
  const bool is_record = element.kind == DataType::Kind::record;
  if (element.kind == DataType::Kind::opaque || (is_record && element.members.empty())) return true;
  const std::uint64_t held = integer_bytes(element), moved = ptx::size_of(access.type);
  if (held == 0) return false;
  return ptx::is_float(access.type) || (held == 1 && moved > 1 && !is_record) ||
         (moved < held && access.is_plain(access.memory.kind));
}

}  // namespace

LaunchNames::LaunchNames(const Grid& grid)
    : launch(grid.launch), operation(grid.operation.id), grid_serial(grid.serial) {
  add_arguments(grid.machine.memory);
}

std::shared_ptr<LaunchNames> LaunchNames::of(const Grid& grid) {
  auto& names = grid.attachments.get<std::shared_ptr<LaunchNames>>();
  if (!names) names = std::make_shared<LaunchNames>(grid);
  return names;
}

void LaunchNames::add_arguments(const Memory& memory) {
  const Function& kernel = *launch.kernel;
  const ptx::SourceScope* scope = outermost_scope(kernel.code());
  if (scope == nullptr) return;
  std::vector<const SourceVariable*> named = scope->variables;
  std::erase_if(named, [](const SourceVariable* variable) { return !variable->is_parameter; });
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
    // One that the kernel changes is a copy, and has only its place in the list to go by.
    auto found =
        std::ranges::find(named, kernel.syntax.parameters[i].name, &SourceVariable::symbol);
    if (found == named.end() && named.size() == kernel.parameters.size())
      found = named.begin() + static_cast<std::ptrdiff_t>(i);
    if (found == named.end()) continue;
    const auto [offset, size] = kernel.parameters[i];
    const std::span bytes = std::span(launch.parameters).subspan(offset, size);
    arguments_.push_back({*found, bytes});
    for (const Scalar& scalar : scalars_in(*(*found)->type, 0, size)) {
      if (scalar.type->kind != DataType::Kind::pointer) continue;
      const std::uint64_t address = scalar.bits_in(&bytes[scalar.offset]);
      const Allocation* allocation = memory.find(address);
      if (allocation == nullptr) continue;
      pointers_.push_back(
          {static_cast<std::uint64_t>(offset + scalar.offset),
           &keep({(*found)->name + scalar.path, allocation->space, address,
                  allocation->size - allocation->index_of(address), scalar.type->element})});
    }
  }
}

std::vector<const Array*> LaunchNames::argument_arrays() const {
  std::vector<const Array*> arrays;
  arrays.reserve(pointers_.size());
  for (const PointerArgument& pointer : pointers_) arrays.push_back(pointer.array);
  return arrays;
}

const CallPath& LaunchNames::path_of(const Frame& frame) {
  struct Known {
    const CallPath* path;
  };
  if (const Known* known = frame.attachments.find<Known>()) return *known->path;
  CallPath path{frame.caller != nullptr ? &path_of(*frame.caller) : nullptr, frame.call,
                &frame.code};
  for (const Region& local : frame.locals)
    path.local_addresses.push_back(window_of(Space::local, grid_serial) + local.address);
  const std::lock_guard lock(lock_);
  const CallPath& kept =
      paths_.try_emplace({path.caller, path.call, path.code}, path).first->second;
  return *frame.attachments.get<Known>(Known{&kept}).path;
}

const Array& LaunchNames::array_for(const Warp& warp, const Instruction& access,
                                    const Region& region) {
  const std::lock_guard lock(lock_);
  const Array*& known = by_access_[{access.id, region.address}];
  if (known == nullptr) known = &keep(describe(warp, access, region));
  return *known;
}

// Several arguments may point into one allocation. The one that the address came from is meant, or
// if that is not known, the first in memory.
const Array* LaunchNames::argument_for(const Code& code, const Instruction& access,
                                       const Region& region) const {
  const Array* lowest = nullptr;
  for (const auto& [offset, array] : pointers_) {
    if (!region.holds(array->address, 1)) continue;
    const std::size_t index =
        std::ranges::find(code.pointers, Pointer{Pointer::Kind::parameter, offset}) -
        code.pointers.begin();
    if (index < code.pointers.size() && (access.memory.pointers >> index & 1) != 0) return array;
    if (lowest == nullptr || array->address < lowest->address) lowest = array;
  }
  return lowest;
}

Array LaunchNames::describe(const Warp& warp, const Instruction& access,
                            const Region& region) const {
  const Code& code = warp.frame->code;
  Array array{"", region.space, region.address, region.size};
  if (const Array* argument = argument_for(code, access, region)) {
    array = *argument;
  } else if (const SourceVariable* variable =
                 declaration_of(region, code, access, warp.block.grid.reach)) {
    array.name = variable->name;
    array.is_single = variable->type->kind != DataType::Kind::array;
    array.element = array.is_single ? variable->type : variable->type->element;
  } else {
    array.name = name_of(region);
  }
  const bool is_declared = array.element != nullptr;
  if (is_declared && !is_cast(*array.element, access)) return array;
  array.element = &infer_element_type(code, access);
  if (is_declared)
    array.name =
        fmt::format("(({}*){}{})", array.element->name, array.is_single ? "&" : "", array.name);
  array.is_single = !is_declared && array.bytes == array.element->bytes && !region.name.empty();
  return array;
}

const Array& LaunchNames::keep(const Array& array) {
  return arrays_.try_emplace({array.address, array.name, array.element}, array).first->second;
}

}  // namespace emulator::record
