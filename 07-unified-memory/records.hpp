// The deep-copy problem: records that point to arrays of their own. Both steps total each record.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

struct Record {
  std::int64_t* values;
  std::size_t count;
  std::int64_t total;
};

struct Records {
  Record* on_host;              // with room for their values, which the caller fills in
  std::function<void()> total;  // the whole job; it owns the memory
};

// Each record has at least one value.
Records deep_copied_records(const std::vector<std::size_t>& counts);
Records managed_records(const std::vector<std::size_t>& counts);

// The kernel's launch. The records, and all that they point to, must be in the device's reach.
void total_on_device(Record* records, std::size_t count);
