#include "libraries/cublas/product.hpp"

#include <numbers>

#include "engine/float_environment.hpp"
#include "isa/small_floats.hpp"
#include "support/text.hpp"

namespace emulator::cublas {
namespace {

// Each of these lets tensor cores work on floats with fewer bits. The emulator keeps TF32's, which
// are the most that any of them may keep.
bool rounds_inputs(cublasComputeType_t compute) {
  return runtime::machine().card.architecture >= 80 &&
         (compute == CUBLAS_COMPUTE_32F_FAST_TF32 || compute == CUBLAS_COMPUTE_32F_FAST_16F ||
          compute == CUBLAS_COMPUTE_32F_FAST_16BF);
}

float to_tf32(float number) {
  constexpr std::uint32_t unit = 1U << isa::tf32_unused_bits;
  const std::uint32_t rounded = (std::bit_cast<std::uint32_t>(number) + unit / 2) & -unit;
  return std::isnan(number) ? number : std::bit_cast<float>(rounded);
}

double gelu(double x) {
  const double scale = std::sqrt(2 / std::numbers::pi);
  return x * (1 + std::tanh(scale * (x + 0.044715 * x * x * x))) / 2;
}

void check_not_in_place(const Work& work, const Operand& input, const Operand& result) {
  if (input.numbers.address != result.numbers.address) return;
  runtime::machine().observers.on_undefined_use(Diagnostic{
      Problem::data_race,
      work.origin.line(),
      fmt::format("data race: {} overwrites {} while it reads it, since {} is the same array",
                  work.name, input.name, result.name),
      {},
      "give the result an array of its own"});
}

template <class Number>
void compute(Work& work, const Product& p, Index member) {
  const auto alpha = static_cast<Number>(p.alpha(work)), beta = static_cast<Number>(p.beta(work));
  const auto elements = [](Dense<Number>& all) { return std::span(all.data(), all.size()); };
  const Operand d = p.d.at(work, member);
  check_bounds(work, d);

  Dense<Number> result = read_times(work, beta, beta != 0 ? p.c.at(work, member) : d);
  if (alpha != 0 && p.a.first.rows != 0 && p.a.first.columns != 0) {
    const auto factor = [&](const Batch& batch) {
      const Operand operand = batch.at(work, member);
      check_not_in_place(work, operand, d);
      Dense<Number> values = read<Number>(work, operand);
      if (rounds_inputs(p.compute)) {
        for (Number& x : elements(values)) x = to_tf32(x);
      }
      return values;
    };
    const Dense<Number> a = factor(p.a), b = factor(p.b);
    result += alpha * multiply(a, b);
  }
  if (p.bias) result.colwise() += read<Number>(work, p.bias->at(work, member)).col(0);
  if (p.activation != Activation::none) {
    for (Number& x : elements(result))
      x = p.activation == Activation::relu ? std::max<Number>(x, 0) : gelu(x);
  }
  write<Number>(work, d, std::move(result));
}

// Unlike level 1, a product looks at its pointers before it starts.
void require_usable(const Batch& batch) {
  const Operand& operand = batch.first;
  if (operand.rows == 0 || operand.columns == 0) return;
  if (operand.numbers.address == 0) {
    throw Refusal{CUBLAS_STATUS_INVALID_VALUE, fmt::format("{} is a null pointer", operand.name),
                  "allocate the memory first, and check that that succeeded", true};
  }
  if (operand.numbers.address % operand.numbers.element_bytes() != 0)
    refuse_as_unsupported(
        fmt::format("{} is not aligned to the size of its elements", operand.name));
}

bool can_multiply(cublasComputeType_t compute, cudaDataType in, cudaDataType out) {
  if (scale_type_of(compute) == CUDA_R_32I) return in == CUDA_R_8I && out == CUDA_R_32I;
  if (scale_type_of(compute) != CUDA_R_32F) return in == scale_type_of(compute) && out == in;
  const bool is_short = in == CUDA_R_16F || in == CUDA_R_16BF;
  return out == CUDA_R_32F ? is_short || in == CUDA_R_32F || in == CUDA_R_8I
                           : is_short && out == in;
}

}  // namespace

// The tiles do not depend on how many threads there are, so nor does the order of any sum.
template <class Number>
Dense<Number> multiply(const Dense<Number>& a, const Dense<Number>& b) {
  constexpr Index tile = 256;
  Dense<Number> result(a.rows(), b.cols());
  const Index down = (a.rows() + tile - 1) / tile, across = (b.cols() + tile - 1) / tile;
  runtime::machine().workers.run(down * across, [&](unsigned task, unsigned /*worker*/) {
    const DefaultFloatEnvironment environment;
    const Index row = task % down * tile, column = task / down * tile;
    const Index rows = std::min(tile, a.rows() - row), columns = std::min(tile, b.cols() - column);
    result.block(row, column, rows, columns).noalias() =
        a.middleRows(row, rows) * b.middleCols(column, columns);
  });
  return result;
}
template Dense<double> multiply(const Dense<double>&, const Dense<double>&);

cudaDataType scale_type_of(cublasComputeType_t compute) {
  switch (compute) {
    case CUBLAS_COMPUTE_16F:
    case CUBLAS_COMPUTE_16F_PEDANTIC:
      return CUDA_R_16F;
    case CUBLAS_COMPUTE_32F:
    case CUBLAS_COMPUTE_32F_PEDANTIC:
    case CUBLAS_COMPUTE_32F_FAST_16F:
    case CUBLAS_COMPUTE_32F_FAST_16BF:
    case CUBLAS_COMPUTE_32F_FAST_TF32:
      return CUDA_R_32F;
    case CUBLAS_COMPUTE_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC:
      return CUDA_R_64F;
    case CUBLAS_COMPUTE_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC:
      return CUDA_R_32I;
    default:
      if (compute > CUBLAS_COMPUTE_32F_FAST_TF32) runtime::unsupported("emulated floating point");
      refuse_as_unsupported("there is no such compute type");
  }
}

cublasComputeType_t compute_type_of(cudaDataType type) {
  if (type == CUDA_R_16F) return CUBLAS_COMPUTE_16F;
  return type == CUDA_R_32F ? CUBLAS_COMPUTE_32F : CUBLAS_COMPUTE_64F;
}

void require_types(cublasComputeType_t compute, cudaDataType a, cudaDataType b, cudaDataType c) {
  for (const cudaDataType type : {a, b, c}) std::ignore = Numbers(nullptr, type).element_bytes();
  if (a == b && can_multiply(compute, a, c)) return;
  refuse_as_unsupported("cuBLAS has no product of these types with this compute type",
                        "give A and B one type. The result has that type too, or is a float with "
                        "CUBLAS_COMPUTE_32F");
}

void enqueue(cudaStream_t stream, const Product& product) {
  const cudaDataType scale = scale_type_of(product.compute);
  if (!product.alpha.is_known_to_be_zero()) require_usable(product.a), require_usable(product.b);
  if (!product.beta.is_known_to_be_zero()) require_usable(product.c);
  require_usable(product.d);
  if (scale == CUDA_R_32I && (product.a.first.ld % 4 != 0 || product.b.first.ld % 4 != 0))
    refuse_as_unsupported("the leading dimensions of 8-bit integers must be multiples of 4");
  const bool needs_double = scale == CUDA_R_64F || scale == CUDA_R_32I;  // in which ints are exact
  enqueue(stream, [=](Work& work) {
    for (Index member = 0; member < product.count; ++member)
      (needs_double ? compute<double> : compute<float>)(work, product, member);
  });
}

}  // namespace emulator::cublas
