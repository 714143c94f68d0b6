#include "tools/harness/traps.hpp"

#include "tools/harness/testing/testing.hpp"

TEST_CASE("notes on traps are read with wrapped items and any line ending") {
  const auto traps = lab::read_traps(
      "# Traps\n\n- **Note:** this is no trap's\n\n"
      "## first-one\r\n\r\n- **Mistake:** m\r\n- **Cause:** one\r\n  two \r\n   three\r\n"
      "- **Tool:** t\r\n- **Fix:** f\r\n\r\n    not part of the fix\r\n"
      "## second\n- **Symptom:** s\n- **Needs a GPU:** it is a time\n\n<details>\n\n"
      "- **Mistake:** m\n- **Line:** `l;`\n- **Cause:** c\n- **Tool:** t\n- **Fix:** f\n</details>",
      "folder");
  REQUIRE(traps.size() == 2);
  CHECK(traps[0].program == "folder/first-one");
  CHECK(traps[0].cause == "one two three");
  CHECK(traps[0].fix == "f");
  CHECK(traps[0].needs_gpu.empty());
  CHECK(traps[1].symptom == "s");
  CHECK(traps[1].line == "`l;`");
  CHECK(traps[1].fix == "f");
  CHECK(traps[1].needs_gpu == "it is a time");
}

TEST_CASE("notes on a trap that are incomplete or misspelt are refused") {
  CHECK_THROWS_WITH(lab::read_traps("## a\n- **Mistake:** m\n", ""), doctest::Contains("a needs"));
  CHECK_THROWS_WITH(lab::read_traps("## a\n- **Fixes:** f\n", ""), doctest::Contains("Fixes"));
}

TEST_CASE("a trap whose program is missing is an error, and not a bug that showed") {
  lab::Report report;
  CHECK_THROWS_WITH(lab::show_trap({"a", "no/such/program"}, report, false),
                    doctest::Contains("cannot run no/such/program"));
}
