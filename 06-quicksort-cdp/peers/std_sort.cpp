#include <algorithm>

#include "quicksort.hpp"

template <class Key>
void sort_on_cpu(Key* keys, std::size_t n) {
  std::sort(keys, keys + n);
}

template void sort_on_cpu(std::uint32_t*, std::size_t);
template void sort_on_cpu(std::uint64_t*, std::size_t);
