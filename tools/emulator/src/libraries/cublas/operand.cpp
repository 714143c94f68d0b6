#include "libraries/cublas/operand.hpp"

#include "runtime/memory.hpp"
#include "runtime/transfer.hpp"
#include "support/text.hpp"

namespace emulator::cublas {
namespace {

using runtime::Box;
using runtime::machine;

// Calls `visit` with a number of that type.
template <class Visit>
auto visit_type(cudaDataType type, Visit visit) {
  switch (type) {
    case CUDA_R_16F:
      return visit(Eigen::half{});
    case CUDA_R_16BF:
      return visit(Eigen::bfloat16{});
    case CUDA_R_32F:
      return visit(float{});
    case CUDA_R_64F:
      return visit(double{});
    case CUDA_R_8I:
      return visit(std::int8_t{});
    case CUDA_R_32I:
      return visit(std::int32_t{});
    case CUDA_R_64I:
      return visit(std::int64_t{});
    default:
      runtime::unsupported("complex numbers, or with floats of fewer than 16 bits");
  }
}

template <class Stored, class Number>
Stored to_stored(Number number) {
  if constexpr (std::is_integral_v<Stored>) {
    return static_cast<Stored>(std::llrint(number));  // which wraps round, as integer sums do
  } else {
    return static_cast<Stored>(number);
  }
}

std::string describe(const Operand& operand) {
  switch (operand.kind) {
    case Operand::Kind::matrix:
      return fmt::format("{} x {} matrix {}", operand.rows, operand.columns, operand.name);
    case Operand::Kind::vector:
      return fmt::format("vector {}", operand.name);
    default:
      return fmt::format("scalar `{}`", operand.name);
  }
}

// Where an operand lies.
class Location {
 public:
  Location(const Work& work, const Operand& operand)
      : operand_(operand), bytes_(operand.numbers.element_bytes()) {
    const Index step = std::abs(operand.ld);
    box_ = {operand.numbers.address, runtime::saturating_product(step, bytes_)};
    extent_ = {runtime::saturating_product(operand.rows, bytes_),
               static_cast<std::size_t>(step == 0 ? 1 : operand.columns), 1};
    if (operand.rows == 0 || operand.columns == 0) return;

    const std::string role = fmt::format("{} of {}", describe(operand), work.name);
    runtime::resolve(box_, extent_, role.c_str(),
                     "check the sizes, increments and leading dimensions, which count elements. "
                     "cuBLAS stores a matrix column after column");
    if (box_.allocation == nullptr && operand.kind != Operand::Kind::host_result) {
      runtime::fail(cudaErrorIllegalAddress,
                    fmt::format("host pointer: the {} is in host memory", role),
                    operand.kind == Operand::Kind::device_scalar
                        ? "pass a pointer to device memory, or set CUBLAS_POINTER_MODE_HOST"
                        : "pass a pointer to device memory, and copy the numbers there first");
    }
    if (box_.allocation != nullptr && box_.allocation->freed) {  // as a graph's own may be
      runtime::fail(cudaErrorIllegalAddress, fmt::format("use after free: the {} is freed", role),
                    "free the memory after its last use");
    }
    if (box_.address % bytes_ != 0) {
      runtime::fail(
          cudaErrorMisalignedAddress,
          fmt::format("misaligned address: the {} is not at a multiple of {}", role, bytes_),
          "check the pointer's offset, and the type that the call is told of");
    }
  }

  // Calls visit(memory, index, count) for each run of elements that the routine uses. `index`
  // counts all the operand's elements, column after column.
  template <class Visit>
  void for_each_run(Work& work, bool writes, Visit visit) const {
    const Operand& o = operand_;
    if (o.rows == 0 || o.columns == 0) return;
    const Rows all = box_.slice(0, extent_);
    const auto tell = [&](const Rows& rows) {
      machine().observers.on_transfer(writes ? Transfer{work, rows, {}} : Transfer{work, {}, rows});
    };
    const auto use = [&](Range bytes, Index index) {
      const void* memory = !box_.allocation ? runtime::pointer_to(bytes.first)
                           : writes         ? box_.allocation->bytes_to_write(bytes)
                                            : box_.allocation->bytes_to_read(bytes);
      visit(const_cast<void*>(memory), index, static_cast<Index>(bytes.count) / bytes_);
    };
    const bool is_full = o.part == CUBLAS_FILL_MODE_FULL;
    if (is_full && o.ld == o.rows) {
      const Range bytes{all.first.first, all.first.count * all.count};
      tell({all.allocation, bytes});
      return use(bytes, 0);
    }
    if (is_full) tell(all);
    for (Index column = 0; column < o.columns; ++column) {
      const Index first = o.part == CUBLAS_FILL_MODE_LOWER ? column + !o.has_diagonal : 0;
      const Index end = o.part == CUBLAS_FILL_MODE_UPPER ? column + o.has_diagonal : o.rows;
      if (first == end) continue;
      const Range whole = all[o.ld < 0 ? o.columns - 1 - column : column];
      const Range bytes{whole.first + first * bytes_,
                        static_cast<std::uint64_t>((end - first) * bytes_)};
      if (!is_full) tell({all.allocation, bytes});
      use(bytes, column * o.rows + first);
    }
  }

 private:
  const Operand& operand_;
  Index bytes_;
  Box box_;
  cudaExtent extent_{};
};

template <class Number>
void transpose(Dense<Number>& values) {
  if (values.rows() == 1 || values.cols() == 1) return values.resize(values.cols(), values.rows());
  values.transposeInPlace();
}

Operand scalar(Operand::Kind kind, const char* name, Numbers numbers) {
  return {kind, name, numbers, 1, 1, 1};
}

// The real library follows such a pointer on the host, and crashes.
void require_on_host(const char* name, Numbers numbers) {
  require_pointer(name, runtime::pointer_to(numbers.address));
  if (!machine().memory.is_on_device(numbers.address)) return;
  throw Refusal{CUBLAS_STATUS_INVALID_VALUE,
                fmt::format("{} is in device memory, but the pointer mode says the host's", name),
                "pass the address of a host variable, or set CUBLAS_POINTER_MODE_DEVICE", true};
}

}  // namespace

Index Numbers::element_bytes() const {
  return visit_type(type, [](auto stored) -> Index { return sizeof stored; });
}

Operand matrix(const char* name, Numbers numbers, Index rows, Index columns, Index ld,
               cublasOperation_t operation) {
  if (static_cast<unsigned>(operation) > CUBLAS_OP_C)
    refuse(fmt::format("the operation on {} is not CUBLAS_OP_N, _T or _C", name));
  if (rows < 0 || columns < 0)
    refuse(fmt::format("{} has a negative size: {} x {}", name, rows, columns));
  const bool is_transposed = operation != CUBLAS_OP_N;
  if (is_transposed) std::swap(rows, columns);
  if (ld < std::max<Index>(rows, 1)) {
    refuse(fmt::format("{} is stored as {} x {}, so its leading dimension must be at least {}, and "
                       "it is {}",
                       name, rows, columns, std::max<Index>(rows, 1), ld),
           "cuBLAS stores a matrix column after column. For C = A B with all three stored row "
           "after row, ask for B A, with m and n swapped");
  }
  return {Operand::Kind::matrix, name, numbers, rows, columns, ld, is_transposed};
}

Operand vector(const char* name, Numbers numbers, Index count, Index increment) {
  return {Operand::Kind::vector, name, numbers, 1, std::max<Index>(count, 0), increment, true};
}

void check_bounds(const Work& work, const Operand& operand) { const Location place(work, operand); }

template <class Number>
Dense<Number> read(Work& work, const Operand& operand) {
  const Location location(work, operand);
  Dense<Number> values(operand.rows, operand.columns);
  if (operand.part != CUBLAS_FILL_MODE_FULL) values.setZero();
  location.for_each_run(work, false, [&](const void* memory, Index index, Index count) {
    visit_type(operand.numbers.type, [&]<class Stored>(Stored) {
      const auto* stored = static_cast<const Stored*>(memory);
      std::transform(stored, stored + count, values.data() + index,
                     [](Stored number) { return static_cast<Number>(number); });
    });
  });
  if (operand.is_transposed) transpose(values);
  return values;
}

template <class Number>
void write(Work& work, const Operand& operand, std::type_identity_t<Dense<Number>> values) {
  if (operand.is_transposed) transpose(values);
  Location(work, operand).for_each_run(work, true, [&](void* memory, Index index, Index count) {
    visit_type(operand.numbers.type, [&]<class Stored>(Stored) {
      std::transform(values.data() + index, values.data() + index + count,
                     static_cast<Stored*>(memory), to_stored<Stored, Number>);
    });
  });
}

template Dense<float> read<float>(Work&, const Operand&);
template Dense<double> read<double>(Work&, const Operand&);
template void write<float>(Work&, const Operand&, Dense<float>);
template void write<double>(Work&, const Operand&, Dense<double>);

Scalar::Scalar(const char* name, Numbers numbers, cublasPointerMode_t mode)
    : operand_(scalar(Operand::Kind::device_scalar, name, numbers)) {
  require_pointer(name, runtime::pointer_to(numbers.address));
  if (mode == CUBLAS_POINTER_MODE_DEVICE) return;
  require_on_host(name, numbers);
  value_ = visit_type(numbers.type, [&]<class Stored>(Stored) {
    return static_cast<double>(*static_cast<const Stored*>(runtime::pointer_to(numbers.address)));
  });
}

double Scalar::operator()(Work& work) const { return value_ ? *value_ : read(work, operand_)(0); }

void enqueue_for_result(const cublasContext& context, Numbers result,
                        const std::function<double(Work&)>& compute) {
  const bool is_for_host = context.pointer_mode == CUBLAS_POINTER_MODE_HOST;
  require_pointer("result", runtime::pointer_to(result.address));
  if (is_for_host) {
    require_on_host("result", result);
    runtime::work_before_next(runtime::stream_of(context.stream));  // it cannot be captured
  }
  const Operand target = scalar(
      is_for_host ? Operand::Kind::host_result : Operand::Kind::device_scalar, "result", result);
  const WorkPointer enqueued = enqueue(context.stream, [=](Work& work) {
    write(work, target, Dense<double>::Constant(1, 1, compute(work)));
  });
  if (is_for_host) runtime::wait_for({enqueued});
}

Operand Batch::at(Work& work, Index member) const {
  Operand operand = first;
  std::uint64_t& address = operand.numbers.address;
  if (!is_listed) {
    address += static_cast<std::uint64_t>(stride) * member * first.numbers.element_bytes();
    return operand;
  }
  const std::string name = fmt::format("of pointers to {}", first.name);
  const Operand entry =
      vector(name.c_str(), static_cast<const Index*>(runtime::pointer_to(address)) + member, 1, 1);
  Location(work, entry).for_each_run(work, false, [&](const void* memory, Index, Index) {
    address = *static_cast<const std::uint64_t*>(memory);
  });
  return operand;
}

}  // namespace emulator::cublas
