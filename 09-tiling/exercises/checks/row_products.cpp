#include "products.hpp"

void row_products(const float* a, const float* b, float* c, int rows, int columns, int depth);

lab::CheckedSizes lab::checked_sizes() {
  return {.counted = 131'072, .large = 1'100'000, .most = 18'000'000};
}

lab::Verdict lab::check_answer(Attempt& attempt) {
  std::vector<Product> products = products_for(attempt);
  // The first is counted. No usual tile overhangs this one, so no work is spent on zeros.
  if (attempt.is_counted) products.insert(products.begin(), {{512, 256}, 96});
  return check_each(products, [&](const Product& product) {
    return check_product(attempt, product, row_products, Second::row);
  });
}
