// cublasLt: its handle, its descriptors, and its product.
#include <cublasLt.h>

#include <cstring>
#include <span>

#include "libraries/cublas/product.hpp"
#include "support/text.hpp"

namespace emulator::cublas {
namespace {

using Field = std::span<std::byte>;

template <class T>
Field field(T& member) {
  return std::as_writable_bytes(std::span(&member, 1));
}

[[noreturn]] void unsupported_attribute(int attribute) {
  runtime::unsupported(fmt::format("attribute {}", attribute));
}

// A program may keep a descriptor in its own memory, so each of these lives inside the header's
// opaque struct. The tag shows that it has been set up.
struct Layout {
  static constexpr std::uint32_t live = 0x1a7a001;
  std::uint32_t tag = live;
  cudaDataType type;
  Index rows, columns, ld;
  Index stride = 0;
  std::int32_t count = 1;
  std::int32_t order = CUBLASLT_ORDER_COL;

  Field operator[](cublasLtMatrixLayoutAttribute_t attribute) {
    switch (attribute) {
      case CUBLASLT_MATRIX_LAYOUT_TYPE:
        return field(type);
      case CUBLASLT_MATRIX_LAYOUT_ORDER:
        return field(order);
      case CUBLASLT_MATRIX_LAYOUT_ROWS:
        return field(rows);
      case CUBLASLT_MATRIX_LAYOUT_COLS:
        return field(columns);
      case CUBLASLT_MATRIX_LAYOUT_LD:
        return field(ld);
      case CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT:
        return field(count);
      case CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET:
        return field(stride);
      default:
        unsupported_attribute(attribute);
    }
  }
};

struct Matmul {
  static constexpr std::uint32_t live = 0x1a7a002;
  std::uint32_t tag = live;
  cublasComputeType_t compute;
  cudaDataType scale;
  std::int32_t pointer_mode = CUBLASLT_POINTER_MODE_HOST;
  cublasOperation_t operation_a = CUBLAS_OP_N, operation_b = CUBLAS_OP_N, operation_c = CUBLAS_OP_N;
  std::uint32_t epilogue = CUBLASLT_EPILOGUE_DEFAULT;
  const void* bias = nullptr;
  Index bias_stride = 0;
  std::int32_t bias_type = -1;  // for the result's
  std::int32_t multiprocessors = 0;

  Field operator[](cublasLtMatmulDescAttributes_t attribute) {
    switch (attribute) {
      case CUBLASLT_MATMUL_DESC_COMPUTE_TYPE:
        return field(compute);
      case CUBLASLT_MATMUL_DESC_SCALE_TYPE:
        return field(scale);
      case CUBLASLT_MATMUL_DESC_POINTER_MODE:
        return field(pointer_mode);
      case CUBLASLT_MATMUL_DESC_TRANSA:
        return field(operation_a);
      case CUBLASLT_MATMUL_DESC_TRANSB:
        return field(operation_b);
      case CUBLASLT_MATMUL_DESC_TRANSC:
        return field(operation_c);
      case CUBLASLT_MATMUL_DESC_EPILOGUE:
        return field(epilogue);
      case CUBLASLT_MATMUL_DESC_BIAS_POINTER:
        return field(bias);
      case CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE:
        return field(bias_stride);
      case CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE:
        return field(bias_type);
      case CUBLASLT_MATMUL_DESC_SM_COUNT_TARGET:
        return field(multiprocessors);
      default:
        unsupported_attribute(attribute);
    }
  }
};

// The emulator has one algorithm, so preferences are only kept.
struct Preference {
  static constexpr std::uint32_t live = 0x1a7a003;
  std::uint32_t tag = live;
  std::uint32_t search = CUBLASLT_SEARCH_BEST_FIT, reductions = CUBLASLT_REDUCTION_SCHEME_MASK;
  std::uint32_t alignments[4] = {256, 256, 256, 256};
  float waves = 0;
  std::uint64_t workspace_bytes = 0, implementations = UINT64_MAX;

  Field operator[](cublasLtMatmulPreferenceAttributes_t attribute) {
    switch (attribute) {
      case CUBLASLT_MATMUL_PREF_SEARCH_MODE:
        return field(search);
      case CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES:
        return field(workspace_bytes);
      case CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK:
        return field(reductions);
      case CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES:
        return field(alignments[0]);
      case CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES:
        return field(alignments[1]);
      case CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES:
        return field(alignments[2]);
      case CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES:
        return field(alignments[3]);
      case CUBLASLT_MATMUL_PREF_MAX_WAVES_COUNT:
        return field(waves);
      case CUBLASLT_MATMUL_PREF_IMPL_MASK:
        return field(implementations);
      default:
        unsupported_attribute(attribute);
    }
  }
};

template <class Descriptor>
Descriptor& inside(void* opaque) {
  require_pointer("a descriptor", opaque);
  auto& descriptor = *static_cast<Descriptor*>(opaque);
  if (descriptor.tag == Descriptor::live) return descriptor;
  throw Refusal{CUBLAS_STATUS_INVALID_VALUE,
                "a descriptor was never created, or has been destroyed", "", true};
}

template <class Opaque, class Descriptor>
cublasStatus_t initialize(const char* name, Opaque* opaque, const Descriptor& descriptor) {
  static_assert(sizeof(Descriptor) <= sizeof(Opaque));
  return blas_call(name, [&] {
    require_pointer("the descriptor", opaque);
    new (opaque) Descriptor(descriptor);
  });
}

template <class Opaque, class Descriptor>
cublasStatus_t create(const char* name, Opaque** result, const Descriptor& descriptor) {
  return blas_call(name, [&] {
    require_pointer("the place for the descriptor", result);
    *result = &runtime::handles().make<Opaque>();
    new (*result) Descriptor(descriptor);
  });
}

template <class Descriptor>
cublasStatus_t destroy(const char* name, void* opaque) {
  return blas_call(name, [&] {
    if (opaque == nullptr) return;
    inside<Descriptor>(opaque).tag = 0;
    runtime::handles().destroy(opaque);
  });
}

void require_room(Field attribute, const void* value, std::size_t bytes) {
  require_pointer("the attribute's value", value);
  if (bytes != attribute.size())
    refuse(fmt::format("this attribute has {} bytes, and not {}", attribute.size(), bytes));
}

void set_attribute(Field attribute, const void* value, std::size_t bytes) {
  require_room(attribute, value, bytes);
  std::memcpy(attribute.data(), value, bytes);
}

// With no room for the value, it gives only the size.
void get_attribute(Field attribute, void* value, std::size_t bytes, std::size_t* written) {
  if (written != nullptr) *written = attribute.size();
  if (bytes == 0) return require_pointer("the place for the size", written);
  require_room(attribute, value, bytes);
  std::memcpy(value, attribute.data(), bytes);
}

// The descriptors of one product. Making this fails the call unless they agree.
struct Plan {
  Plan(cublasLtHandle_t handle, void* operation, void* of_a, void* of_b, void* of_c, void* of_d)
      : matmul(inside<Matmul>(operation)),
        a(inside<Layout>(of_a)),
        b(inside<Layout>(of_b)),
        c(inside<Layout>(of_c)),
        d(inside<Layout>(of_d)) {
    context_of(reinterpret_cast<cublasHandle_t>(handle));
    constexpr unsigned known = CUBLASLT_EPILOGUE_DEFAULT | CUBLASLT_EPILOGUE_RELU |
                               CUBLASLT_EPILOGUE_BIAS | CUBLASLT_EPILOGUE_GELU;
    if ((matmul.epilogue & ~known) != 0) runtime::unsupported("an epilogue for training");
    if (matmul.pointer_mode > CUBLASLT_POINTER_MODE_DEVICE)
      runtime::unsupported("a vector as alpha");
    if (std::max({a.order, b.order, c.order, d.order}) > CUBLASLT_ORDER_ROW)
      runtime::unsupported("a tiled order");
    if (a.type == CUDA_R_8I && d.type == CUDA_R_8I)
      runtime::unsupported("a result of 8-bit integers");

    const auto shape = [](const Layout& layout, cublasOperation_t op) {
      return op == CUBLAS_OP_N ? std::pair(layout.rows, layout.columns)
                               : std::pair(layout.columns, layout.rows);
    };
    const auto [m, k] = shape(a, matmul.operation_a);
    const auto [rows_of_b, n] = shape(b, matmul.operation_b);
    if (rows_of_b != k || shape(c, matmul.operation_c) != std::pair(m, n) ||
        shape(d, CUBLAS_OP_N) != std::pair(m, n)) {
      refuse(
          fmt::format("the shapes do not fit: {} x {} times {} x {}, with C {} x {} and D {} x {}",
                      m, k, rows_of_b, n, c.rows, c.columns, d.rows, d.columns),
          "a layout gives a matrix's shape before it is transposed");
    }
    if (a.count != d.count || b.count != d.count || c.count != d.count)
      refuse("the layouts have different batch counts");
    require_types(matmul.compute, a.type, b.type, d.type);
    if (matmul.scale != scale_type_of(matmul.compute))
      refuse("the scale type does not go with the compute type");
    if (c.type != d.type || c.order != d.order) refuse("C must have the type and order of D");
    if (matmul.operation_c != CUBLAS_OP_N) refuse_as_unsupported("C cannot be transposed");
    if (has_bias() && d.order == CUBLASLT_ORDER_ROW)
      refuse_as_unsupported("a bias needs D to be stored column after column");
    if (has_bias() && matmul.bias_type >= 0 && matmul.bias_type != d.type)
      refuse("the bias must have the type of D");
    batches(nullptr, nullptr, nullptr, nullptr);
  }

  static Batch batch(const char* name, const Layout& layout, const void* pointer,
                     cublasOperation_t operation = CUBLAS_OP_N) {
    const bool is_by_rows = layout.order == CUBLASLT_ORDER_ROW;
    Operand operand = matrix(name, {pointer, layout.type}, layout.rows, layout.columns, layout.ld,
                             is_by_rows ? CUBLAS_OP_T : CUBLAS_OP_N);
    operand.is_transposed ^= operation != CUBLAS_OP_N;
    return {operand, layout.stride};
  }

  std::array<Batch, 4> batches(const void* as, const void* bs, const void* cs,
                               const void* ds) const {
    return {batch("A", a, as, matmul.operation_a), batch("B", b, bs, matmul.operation_b),
            batch("C", c, cs), batch("D", d, ds)};
  }

  [[nodiscard]] bool has_bias() const { return (matmul.epilogue & CUBLASLT_EPILOGUE_BIAS) != 0; }

  [[nodiscard]] std::optional<Batch> bias() const {
    if (has_bias() != (matmul.bias != nullptr))
      refuse("the bias pointer must be set if the epilogue has a bias, and only then");
    if (!has_bias()) return {};
    return Batch{vector("of biases", {matmul.bias, d.type}, d.rows, 1), matmul.bias_stride};
  }

  [[nodiscard]] Activation activation() const {
    if ((matmul.epilogue & CUBLASLT_EPILOGUE_RELU) != 0) return Activation::relu;
    return (matmul.epilogue & CUBLASLT_EPILOGUE_GELU) != 0 ? Activation::gelu : Activation::none;
  }

  const Matmul& matmul;
  const Layout &a, &b, &c, &d;
};

Layout make_layout(cudaDataType type, std::uint64_t rows, std::uint64_t columns, Index ld) {
  return {.type = type,
          .rows = static_cast<Index>(rows),
          .columns = static_cast<Index>(columns),
          .ld = ld};
}

}  // namespace
}  // namespace emulator::cublas

using namespace emulator::cublas;

// A handle of cuBLAS may be used as one of cublasLt, so they are the same here.
cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) {
  return create_handle(__func__, reinterpret_cast<cublasHandle_t*>(handle));
}

cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) {
  if (handle == nullptr) return blas_call(__func__, [] { refuse("the handle is null"); });
  return destroy_handle(__func__, reinterpret_cast<cublasHandle_t>(handle));
}

const char* cublasLtGetStatusName(cublasStatus_t status) { return cublasGetStatusName(status); }
const char* cublasLtGetStatusString(cublasStatus_t status) { return cublasGetStatusString(status); }
size_t cublasLtGetVersion() { return CUBLAS_VERSION; }
size_t cublasLtGetCudartVersion() { return CUDART_VERSION; }

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t* layout, cudaDataType type,
                                          uint64_t rows, uint64_t columns, int64_t ld) {
  return create(__func__, layout, make_layout(type, rows, columns, ld));
}

cublasStatus_t cublasLtMatrixLayoutInit_internal(cublasLtMatrixLayout_t layout, size_t /*bytes*/,
                                                 cudaDataType type, uint64_t rows, uint64_t columns,
                                                 int64_t ld) {
  return initialize("cublasLtMatrixLayoutInit", layout, make_layout(type, rows, columns, ld));
}

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* matmul, cublasComputeType_t compute,
                                        cudaDataType scale) {
  return create(__func__, matmul, Matmul{.compute = compute, .scale = scale});
}

cublasStatus_t cublasLtMatmulDescInit_internal(cublasLtMatmulDesc_t matmul, size_t /*bytes*/,
                                               cublasComputeType_t compute, cudaDataType scale) {
  return initialize("cublasLtMatmulDescInit", matmul, Matmul{.compute = compute, .scale = scale});
}

cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t* preference) {
  return create(__func__, preference, Preference{});
}

cublasStatus_t cublasLtMatmulPreferenceInit_internal(cublasLtMatmulPreference_t preference,
                                                     size_t /*bytes*/) {
  return initialize("cublasLtMatmulPreferenceInit", preference, Preference{});
}

#define DESCRIPTOR(name, Descriptor, Attribute)                                                    \
  cublasStatus_t name##Destroy(name##_t opaque) { return destroy<Descriptor>(__func__, opaque); }  \
  cublasStatus_t name##SetAttribute(name##_t opaque, Attribute attribute, const void* value,       \
                                    size_t bytes) {                                                \
    return blas_call(__func__,                                                                     \
                     [&] { set_attribute(inside<Descriptor>(opaque)[attribute], value, bytes); }); \
  }                                                                                                \
  cublasStatus_t name##GetAttribute(name##_t opaque, Attribute attribute, void* value,             \
                                    size_t bytes, size_t* written) {                               \
    return blas_call(__func__, [&] {                                                               \
      get_attribute(inside<Descriptor>(opaque)[attribute], value, bytes, written);                 \
    });                                                                                            \
  }
DESCRIPTOR(cublasLtMatrixLayout, Layout, cublasLtMatrixLayoutAttribute_t)
DESCRIPTOR(cublasLtMatmulDesc, Matmul, cublasLtMatmulDescAttributes_t)
DESCRIPTOR(cublasLtMatmulPreference, Preference, cublasLtMatmulPreferenceAttributes_t)

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t matmul,
                                              cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                                              cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                              cublasLtMatmulPreference_t preference, int wanted,
                                              cublasLtMatmulHeuristicResult_t results[],
                                              int* found) {
  return blas_call(__func__, [&] {
    require_pointer("the place for the results", results);
    require_pointer("the place for their count", found);
    *found = 0;
    if (wanted <= 0) refuse("it must be asked for at least one algorithm");
    inside<Preference>(preference);
    const Plan plan(handle, matmul, a, b, c, d);
    results[(*found)++] = {.state = CUBLAS_STATUS_SUCCESS, .wavesCount = 1};
  });
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t matmul,
                              const void* alpha, const void* a, cublasLtMatrixLayout_t of_a,
                              const void* b, cublasLtMatrixLayout_t of_b, const void* beta,
                              const void* c, cublasLtMatrixLayout_t of_c, void* d,
                              cublasLtMatrixLayout_t of_d,
                              const cublasLtMatmulAlgo_t* /*algorithm*/, void* /*workspace*/,
                              size_t /*bytes*/, cudaStream_t stream) {
  return blas_call(__func__, [&] {
    const Plan plan(handle, matmul, of_a, of_b, of_c, of_d);
    if (plan.d.rows == 0 || plan.d.columns == 0)
      throw Refusal{CUBLAS_STATUS_EXECUTION_FAILED, "D is empty"};
    if (c == d && plan.c.ld != plan.d.ld) refuse("C and D are one array, with two layouts");
    const auto [as, bs, cs, ds] = plan.batches(a, b, c, d);
    const auto mode = static_cast<cublasPointerMode_t>(plan.matmul.pointer_mode);
    enqueue(stream, Product{{"alpha", {alpha, plan.matmul.scale}, mode},
                            {"beta", {beta, plan.matmul.scale}, mode},
                            as,
                            bs,
                            cs,
                            ds,
                            plan.d.count,
                            plan.matmul.compute,
                            plan.bias(),
                            plan.activation()});
  });
}
