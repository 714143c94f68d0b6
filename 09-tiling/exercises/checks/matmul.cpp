#include "products.hpp"

void matmul(const float* a, const float* b, float* c, int rows, int columns, int depth);

// Where it is counted, even tiles of 256 x 256 need several blocks.
lab::CheckedSizes lab::checked_sizes() {
  return {.counted = 160'000, .large = 1'100'000, .most = 18'000'000};
}

lab::Verdict lab::check_answer(Attempt& attempt) {
  return check_each(products_for(attempt), [&](const Product& product) {
    return check_product(attempt, product, matmul, Second::column);
  });
}
