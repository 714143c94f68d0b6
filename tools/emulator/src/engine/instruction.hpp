// A PTX instruction, decoded into a function over the registers of a whole warp.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "engine/lanes.hpp"
#include "ptx/opcode.hpp"
#include "ptx/syntax.hpp"
#include "report/source.hpp"

namespace emulator {

using ptx::Opcode;
using ptx::Space;
using ptx::Type;

struct Warp;
struct Instruction;

// A register or an immediate. Both hold 32 lanes of `width` bytes each. Values of 8 and 16 bits
// take 4 bytes: they are written extended by their type's sign, and truncated when read. A
// predicate is a single Mask.
struct Operand {
  const std::byte* constant = nullptr;  // the lanes of an immediate; null for a register
  std::uint32_t offset = 0;             // of a register, in its frame
  std::uint32_t number = 0;             // of a register: its index in Code::registers
  std::uint32_t place = 0;              // counts offsets. Short-lived registers share one
  std::uint8_t width = 0;               // 4 or 8; 0 for a predicate
  bool negated = false;                 // !p
  std::uint8_t pointer = 0;  // for a variable's address: its index in Code::pointers, plus 1

  [[nodiscard]] bool is_register() const { return constant == nullptr; }
  [[nodiscard]] bool is_same_as(const Operand& other) const {
    return constant == other.constant && number == other.number;
  }
};

enum class AccessKind : std::uint8_t { load, store, atomic };

// PTX's memory orders. A plain access is weak. The memory model treats volatile as relaxed.
enum class Order : std::uint8_t { weak, volatile_, relaxed, acquire, release, acq_rel };

enum class Scope : std::uint8_t { block, device, system };

// What an atomic does.
enum class Update : std::uint8_t { add, min, max, inc, dec, bit_and, bit_or, bit_xor, exch, cas };

// What an instruction does to the program counter. For `wait`, the engine moves the lanes to
// Warp::waiting and then executes the instruction, which resumes them when it can. It is executed
// again, with no lanes, whenever threads of the block end.
enum class Flow : std::uint8_t { next, branch, indexed_branch, call, ret, exit, wait };

// A set of a function's Code::pointers, with a bit for each.
using Pointers = std::uint64_t;
constexpr unsigned max_pointers = 62;
constexpr Pointers local_pointer = Pointers{1} << 62;
constexpr Pointers unknown_pointer = Pointers{1} << 63;

// How an instruction uses memory.
struct MemoryEffect {
  enum class Route : std::uint8_t {
    none,
    plain,    // ld, st, atom and red, whose inputs are the address and then the values
    matrix,   // the lanes move parts of a matrix, for each other too
    copy,     // cp.async, from memory to memory
    barrier,  // an mbarrier object
    image,    // a texture or a surface
    builtin   // printf and its like
  };
  enum class Cache : std::uint8_t {
    normal,
    bypass,    // .cg and .cv, which do not look in the multiprocessor's L1 cache
    read_only  // .nc, from __ldg and const __restrict__
  };

  // How a thread learns that a copy is complete.
  enum class Completion : std::uint8_t { group, bulk_group, barrier };

  Route route = Route::none;
  // For a copy, these three are of its side in global memory.
  AccessKind kind = AccessKind::load;
  Space space = Space::generic;
  std::uint8_t address_input = 0;
  Order order = Order::weak;  // these two are also those of a fence
  Scope scope = Scope::device;
  bool names_order = false;  // as cuda::atomic does, and atomicAdd does not
  Cache cache = Cache::normal;
  Update update = Update::add;
  Completion completion = Completion::group;  // also of a commit or a wait
  bool commits_copies = false, waits_for_copies = false;
  Pointers pointers = unknown_pointer;  // from which the address may have been worked out
  bool is_private = false;              // those are all in shared or local memory

  [[nodiscard]] bool has_address() const {
    return route != Route::none && route != Route::image && route != Route::builtin;
  }
  [[nodiscard]] bool may_be_global() const {
    return route != Route::none && route != Route::barrier && !is_private &&
           (space == Space::generic || space == Space::global);
  }
  [[nodiscard]] bool is_strong() const { return order != Order::weak; }
  [[nodiscard]] bool acquires() const { return order == Order::acquire || order == Order::acq_rel; }
  [[nodiscard]] bool releases() const { return order == Order::release || order == Order::acq_rel; }
};

// What else an instruction's result or its effect depends on, beyond its operands.
enum class Dependence : std::uint8_t {
  none,
  launch,  // the launch's shape or parameters
  thread,  // the thread's index in its block
  block,   // the block's index
  time,    // the clock, or which launch this is
  others   // what other threads do
};

// Whether an instruction must wait for its block's turn to run alone; see grid.hpp.
enum class Ordering : std::uint8_t { free, unless_deferred, in_order };

// Executes the instruction for `lanes`, which is not empty. Other lanes' registers keep their
// values.
using Execute = void (*)(Warp& warp, const Instruction& instruction, Mask lanes);

// One lane's part in an atomic whose result nothing reads, kept to be carried out later.
struct PendingUpdate {
  std::byte* place;
  std::uint64_t value;
  const Instruction* instruction;
};
using Reduce = void (*)(std::span<const PendingUpdate> updates);  // all of one instruction

// Says where the values of a matrix instruction go, so that an observer can follow them.
struct MatrixFlow {
  virtual ~MatrixFlow() = default;

  struct RegisterByte {
    std::uint8_t operand, lane, byte;  // the operand is counted among those that hold the matrix
  };
  // For a load or a store: where one byte of a lane's access is in the registers.
  [[nodiscard]] virtual RegisterByte place_of(unsigned /*part*/, unsigned /*lane*/,
                                              unsigned /*byte*/) const {
    return {};
  }
  // For the rest: marks each bit of the outputs that depends on a marked bit of the inputs.
  using Bits = Lanes<std::uint64_t>;
  virtual void spread(std::span<const Bits> /*inputs*/, std::span<Bits> /*outputs*/) const {}

  // For a product.
  unsigned multiply_adds = 0;
  unsigned factor_bits = 0;
};

struct Instruction {
  Execute execute = nullptr;
  std::uint16_t step = 1;  // to the next instruction that is not in Code::prologue
  bool is_simple = false;  // it always runs, at once, and then the next one does
  Flow flow = Flow::next;
  std::uint32_t flags = 0;      // for `execute`
  std::vector<Operand> out;     // the registers that it writes
  std::vector<Operand> in;      // all that it reads. An address comes first
  std::uint64_t immediate = 0;  // for `execute`: an address's offset, a mode, a branch's target

  bool guarded = false;
  bool synthetic = false;  // made by the decoder: it is not in the PTX
  Ordering ordering = Ordering::free;
  Opcode opcode = Opcode::other;
  Type type = Type::b32;         // the first that it names
  Type source_type = Type::b32;  // the last
  bool saturates = false;
  bool is_approximate = false;
  bool starts_rolled_loop = false;  // one that ptxas is told not to unroll
  bool is_wide = false;             // a product of twice the operands' width
  bool is_aligned = false;  // a barrier that all threads must reach by this very instruction
  bool may_fuse = false;    // a float product or sum that names no rounding
  Dependence dependence = Dependence::none;
  std::uint8_t axis = 0;  // of the index that it reads, for `thread` and `block`; 3 for any
  Operand guard;
  MemoryEffect memory;
  Reduce reduce = nullptr;  // for an atomic
  const MatrixFlow* matrix = nullptr;

  std::string_view text;       // "ld.global.f32", only to be shown
  std::uint32_t id = 0;        // unique in the program, from 1; see Program::instruction()
  std::int32_t position = -1;  // in Code::source_map, if it has one
  SourceLine line;       // the innermost line in the user's own files; none in a library's kernel
  SourceLine innermost;  // the same unless it was inlined from one of the toolkit's headers
  bool is_from_library = false;  // of CUB or its like, whether or not inlined in the user's code

  [[nodiscard]] bool is_one_of(std::initializer_list<Opcode> opcodes) const {
    return std::ranges::find(opcodes, opcode) != opcodes.end();
  }
  [[nodiscard]] bool is_fence() const { return is_one_of({Opcode::fence, Opcode::membar}); }
  [[nodiscard]] bool is_from_toolkit() const { return innermost && !innermost.file->is_users(); }
  [[nodiscard]] bool is_plain(AccessKind kind) const {
    return memory.route == MemoryEffect::Route::plain && memory.kind == kind;
  }
  [[nodiscard]] bool reads_parameter() const {
    return is_plain(AccessKind::load) && dependence == Dependence::launch;
  }
  // Whether its outputs follow from its inputs alone, and it has no other effect.
  [[nodiscard]] bool only_computes() const {
    return flow == Flow::next && !out.empty() && dependence < Dependence::time &&
           (memory.route == MemoryEffect::Route::none || reads_parameter());
  }
};

}  // namespace emulator
