#include "tools/harness/exercise_values.hpp"

struct Node {
  int value;
  Node* next;
};

Node* make_nodes(std::size_t n);
void total_lists(Node* const* heads, std::size_t count, int* totals);

lab::CheckedSizes lab::checked_sizes() { return past_a_million; }

lab::Verdict lab::check_answer(Attempt& attempt) {
  const std::size_t count = attempt.n;
  // At one size the lists are long, and at the large one most are empty.
  const std::size_t used = attempt.is_large ? count / 8 : (count == 2 ? 3000 : 2) * count;
  const DevicePtr<Node> nodes(make_nodes(used + 1));
  if (!nodes) return wrong("expected nodes from make_nodes, got a null pointer");
  std::vector<Node*> heads(count);
  std::vector<int> expected(count);
  for (std::size_t i = 0; i < used; ++i) {
    const int list = attempt.number(2 * i, static_cast<int>(count));
    nodes.get()[i] = {attempt.nonzero(2 * i + 1, 999), heads[list]};
    heads[list] = &nodes.get()[i];
    expected[list] += heads[list]->value;
  }
  std::vector<int> totals(count, -1);
  attempt.run([&] { total_lists(heads.data(), count, totals.data()); });

  const auto list_at = [&](std::size_t list) {
    std::vector<int> values;
    for (std::size_t i = used; i-- > 0;) {
      if (attempt.number(2 * i, static_cast<int>(count)) != static_cast<int>(list)) continue;
      values.push_back(attempt.nonzero(2 * i + 1, 999));
    }
    return "that list is " + listed(0, values.size(), [&](std::size_t i) { return values[i]; });
  };
  return compare(totals.data(), count, [&](std::size_t i) { return expected[i]; }, list_at);
}
