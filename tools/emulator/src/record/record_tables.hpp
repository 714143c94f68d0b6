// What the steps of a record refer to by number: places, variables, arrays, types and files. Each
// gets its number when it is first asked for. pages/debugger/record.js describes their JSON.
#pragma once

#include <map>

#include "record/launch_names.hpp"
#include "support/json.hpp"

namespace emulator::record {

class RecordTables {
 public:
  explicit RecordTables(const LaunchNames& names);

  std::uint32_t place(const StepHead& step);
  std::uint32_t variable(const CallPath& path, const SourceVariable& variable);
  std::uint32_t array(const Array& array);

  Json json{{"places", Json::array()},
            {"variables", Json::array()},
            {"arrays", Json::array()},
            {"types", Json::array()},
            {"files", Json::array()}};

 private:
  using Key = std::pair<const void*, const void*>;

  template <class Describe>
  std::uint32_t number_in(const char* table, Key key, Describe describe);
  std::uint32_t type(const DataType& type);
  std::uint32_t file(const SourceFile& file);
  Json describe_frame(const CallPath& path, const SourceMap::Position& position);

  const LaunchNames& names_;
  std::map<Key, std::uint32_t> numbers_;
};

}  // namespace emulator::record
