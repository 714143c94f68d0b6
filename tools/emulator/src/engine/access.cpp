// Moves the bytes of an access: straight to and from memory, or through the journal's buffer.
#include "engine/access.hpp"

#include <algorithm>

namespace emulator {
namespace {

template <unsigned bytes>
using Value = std::conditional_t<
    bytes == 1, std::uint8_t,
    std::conditional_t<
        bytes == 2, std::uint16_t,
        std::conditional_t<bytes == 4, std::uint32_t,
                           std::conditional_t<bytes == 8, std::uint64_t, __uint128_t>>>>;

// Calls use(Value<bytes>{}).
template <class Use>
[[gnu::always_inline]] inline void with_value_of(unsigned bytes, Use use) {
  if (bytes == 4) return use(Value<4>{});
  if (bytes == 16) return use(Value<16>{});
  if (bytes == 8) return use(Value<8>{});
  return bytes == 2 ? use(Value<2>{}) : use(Value<1>{});
}

template <class T>
T read_at(const void* place) {
  T value;
  std::memcpy(&value, place, sizeof value);
  return value;
}

// Words that all lie in 128 bytes take two permutations. False if they do not, or the host has
// none.
[[gnu::always_inline]] inline bool gather_close_words([[maybe_unused]] const Access& access,
                                                      [[maybe_unused]] std::byte* values) {
#ifdef __AVX512F__
  const Shape& shape = *access.shape;
  const unsigned words = (shape.highest - shape.lowest) / 4 + 1;
  if (words > warp_size || shape.lane_stride != 0) return false;
  const std::byte* window = access.region->data + access.start + shape.lowest;
  const Mask inside = all_lanes >> (warp_size - words);
  const __m512i low = _mm512_maskz_loadu_epi32(inside, window),
                high = _mm512_maskz_loadu_epi32(inside >> 16, window + 64);
#pragma GCC unroll 2
  for (unsigned lane = 0; lane < warp_size; lane += 16) {
    const __m512i bytes =
        _mm512_sub_epi32(_mm512_load_si512(&shape.offset[lane]), _mm512_set1_epi32(shape.lowest));
    const __m512i found =
        _mm512_permutex2var_epi32(low, _mm512_maskz_srli_epi32(0xffff, bytes, 2), high);
    _mm512_storeu_si512(
        values + 4 * lane,
        _mm512_mask_mov_epi32(_mm512_loadu_si512(values + 4 * lane), shape.lanes >> lane, found));
  }
  return true;
#else
  return false;
#endif
}

// Eight lanes mostly read one value, or eight in a row.
template <class T>
[[gnu::always_inline]] inline void gather(const Access& access, std::byte* __restrict values) {
  const std::byte* data = access.region->data + access.start;
  if (access.is_contiguous()) {
    std::memcpy(values, data, warp_size * sizeof(T));
    return;
  }
  if (access.repeats == ~Mask{1}) {
    Lanes<T> same;
    same.fill(read_at<T>(data));
    std::memcpy(values, same.data(), sizeof same);
    return;
  }
  if (sizeof(T) == 4 && gather_close_words(access, values)) return;
  const auto copy = [&](unsigned lane) {
    std::memcpy(values + lane * sizeof(T), data + access.offset[lane], sizeof(T));
  };
  if (access.lanes != all_lanes) {
    for (const unsigned lane : EachLane{access.lanes}) copy(lane);
    return;
  }
  constexpr unsigned group = 8;
  constexpr Mask but_first = 0xfe;
#pragma GCC unroll 4
  for (unsigned first = 0; first < warp_size; first += group) {
    if ((access.follows >> first & but_first) == but_first) {
      std::memcpy(values + first * sizeof(T), data + access.offset[first], group * sizeof(T));
    } else if ((access.repeats >> first & but_first) == but_first) {
      std::array<T, group> same;
      same.fill(read_at<T>(data + access.offset[first]));
      std::memcpy(values + first * sizeof(T), same.data(), sizeof same);
    } else {
#pragma GCC unroll 8
      for (unsigned lane = first; lane < first + group; ++lane) copy(lane);
    }
  }
}

// Calls visit(line_number, bytes_in_line, first_lane) for each part of a run that is in one line.
template <class Visit>
[[gnu::always_inline]] inline void for_each_part_of_line(const Access& access, Visit visit) {
  for_each_run_of_lanes(access.lanes, access.follows, [&](unsigned lane, unsigned count) {
    const Range addresses{access.region->address + access.index(lane),
                          std::uint64_t{count} * access.bytes};
    for_each_piece<StoreBuffer::line_bytes>(addresses, [&](std::uint64_t number, Range part) {
      visit(number, part, lane);
      lane += part.count >> std::countr_zero(access.bytes);
    });
  });
}

// A block sees its own stores.
[[gnu::noinline]] void overlay_stores(const Access& access, const StoreBuffer& stores,
                                      std::byte* values) {
  std::uint64_t last_number = 0;
  const StoreBuffer::Line* line = nullptr;
  for_each_part_of_line(access, [&](std::uint64_t number, Range part, unsigned lane) {
    if (std::exchange(last_number, number) != number) line = stores.find(number);
    if (line != nullptr)
      std::memcpy(values + lane * access.bytes, line->data + part.first, part.count);
  });
}

// Returns which of the values changed what was there.
template <class T>
[[gnu::always_inline]] inline Mask put(std::byte* __restrict place,
                                       const std::byte* __restrict values, unsigned count) {
  const auto differs = [&](unsigned i) {
    return read_at<T>(place + i * sizeof(T)) != read_at<T>(values + i * sizeof(T));
  };
  if (count == warp_size) {
    const Mask changed = lanes_where(differs);
    std::memcpy(place, values, warp_size * sizeof(T));
    return changed;
  }
  Mask changed = 0;
  for (unsigned i = 0; i < count; ++i) {
    changed |= static_cast<Mask>(differs(i)) << i;
    std::memcpy(place + i * sizeof(T), values + i * sizeof(T), sizeof(T));
  }
  return changed;
}

template <class T>
void store_to_buffer(Access& access, StoreBuffer& stores, const std::byte* values) {
  for_each_part_of_line(access, [&](std::uint64_t number, Range part, unsigned lane) {
    const bool is_whole = part.count == StoreBuffer::line_bytes;
    StoreBuffer::Line& line = stores.open(*access.region, number, is_whole);
    const unsigned count = part.count / sizeof(T);
    const Mask lanes = all_lanes >> (warp_size - count) << lane;
    if (!any_bit_is_set(line.written.data(), part)) {
      access.first_stores |= lanes;
      access.changed |= lanes;
      if (is_whole) {
        std::memcpy(line.data, values + lane * sizeof(T), StoreBuffer::line_bytes);
      } else {
        put<T>(line.data + part.first, values + lane * sizeof(T), count);
      }
    } else {
      access.changed |= put<T>(line.data + part.first, values + lane * sizeof(T), count) << lane;
      for (unsigned i = 0; i < count && !all_bits_are_set(line.written.data(), part); ++i) {
        const Range own{part.first + i * sizeof(T), sizeof(T)};
        if (!any_bit_is_set(line.written.data(), own)) access.first_stores |= lane_bit(lane + i);
      }
    }
    set_bits(line.written.data(), part);
  });
}

// Splits one lane's access into aligned pieces, and calls move(access, addresses, done) for each.
template <class Move>
void for_each_aligned_piece(Warp& warp, const Instruction& instruction, AccessKind kind,
                            Space space, Range whole, Move move) {
  for (std::uint64_t done = 0; done < whole.count;) {
    Lanes<std::uint64_t> addresses;
    addresses.fill(whole.first + done);
    const unsigned bytes = std::min(std::bit_floor(whole.count - done),
                                    std::uint64_t{1} << std::countr_zero(addresses[0] | 16));
    Access access(warp, instruction, kind, bytes);
    move(access, Addresses(addresses, space), done);
    done += bytes;
  }
}

}  // namespace

void load_bytes(const Access& access, void* values) {
  auto* to = static_cast<std::byte*>(values);
  with_value_of(access.bytes, [&]<class T>(T) { gather<T>(access, to); });
  if (access.region->space != Space::global) return;
  const StoreBuffer& stores = access.warp.block.journal->stores;
  if (stores.holds_part_of(*access.region)) overlay_stores(access, stores, to);
}

void store_bytes(Access& access, const void* values) {
  const auto* from = static_cast<const std::byte*>(values);
  Region& region = *access.region;
  Journal& journal = *access.warp.block.journal;
  access.changed = access.first_stores = 0;
  with_value_of(access.bytes, [&]<class T>(T) {
    if (region.space == Space::global && journal.is_buffered)
      return store_to_buffer<T>(access, journal.stores, from);
    ++region.version;
    Mask changed = 0;
    for_each_run_of_lanes(access.lanes, access.follows, [&](unsigned lane, unsigned count) {
      changed |= put<T>(region.data + access.index(lane), from + lane * sizeof(T), count) << lane;
    });
    access.changed = changed;
  });
}

void load_lanes(Access& access, const Addresses& addresses, Mask lanes, void* values) {
  if (lanes != 0)
    access_memory(access, addresses, lanes, [&](Access& at) { load_bytes(at, values); });
}

void store_lanes(Access& access, const Addresses& addresses, Mask lanes, const void* values) {
  if (lanes != 0)
    access_memory(access, addresses, lanes, [&](Access& at) { store_bytes(at, values); });
}

void read_memory(Warp& warp, const Instruction& instruction, unsigned lane, Space space,
                 std::uint64_t address, void* to, std::size_t bytes) {
  for_each_aligned_piece(warp, instruction, AccessKind::load, space, {address, bytes},
                         [&](Access& access, const Addresses& addresses, std::uint64_t done) {
                           std::array<std::byte, sizeof(Lanes<Value<16>>)> values;
                           load_lanes(access, addresses, lane_bit(lane), values.data());
                           std::memcpy(static_cast<std::byte*>(to) + done,
                                       &values[lane * access.bytes], access.bytes);
                         });
}

void write_memory(Warp& warp, const Instruction& instruction, unsigned lane, Space space,
                  std::uint64_t address, const void* from, std::size_t bytes) {
  for_each_aligned_piece(warp, instruction, AccessKind::store, space, {address, bytes},
                         [&](Access& access, const Addresses& addresses, std::uint64_t done) {
                           std::array<std::byte, sizeof(Lanes<Value<16>>)> values;
                           std::memcpy(&values[lane * access.bytes],
                                       static_cast<const std::byte*>(from) + done, access.bytes);
                           store_lanes(access, addresses, lane_bit(lane), values.data());
                         });
}

}  // namespace emulator
