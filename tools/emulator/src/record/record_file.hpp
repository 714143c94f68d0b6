// A record's file is a line of JSON, and then 32-bit words. pages/debugger/record.js reads it.
//
//   the words   the number of patterns; 32 words for each; and the steps
//   a step      place << 8 | flags << 5 | warp; lanes; changes << 16 | touches;
//               with the flag `moved`: the waiting warps, the ended warps, the barriers passed;
//               with the flag `gap`: the steps left out, if it is the gap's first, or else 0;
//               then its changes and its touches
//   a change    variable; offset; values
//   a touch     array << 8 | bytes << 3 | kind; start, low word first; values; a row of offsets
//   values      lanes; bytes | 1 << 8 if the unset lanes follow; a row for each word of the bytes
//   a row       a base, and the number of the pattern that is added to it
#pragma once

#include "record/block_record.hpp"
#include "support/json.hpp"

namespace emulator::record {

// Adds the record's part of the JSON to `head`. It leaves out more steps if the words would make
// a page of over 20 MB.
std::vector<std::uint32_t> encode_record(BlockRecord& record, Json& head);

}  // namespace emulator::record
