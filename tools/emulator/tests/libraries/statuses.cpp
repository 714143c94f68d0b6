// Prints the status that cuBLAS gives to each of many doubtful calls. statuses.txt is what the real
// library printed on a card. Calls that crash it, such as most with a null alpha, are left out.
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cuda_runtime.h>

#include <cstdio>
#include <map>
#include <string>

#define SHOW(...) show(#__VA_ARGS__, __VA_ARGS__)

namespace {

constexpr auto N = CUBLAS_OP_N, T = CUBLAS_OP_T;
constexpr auto lower = CUBLAS_FILL_MODE_LOWER;
constexpr auto unit = CUBLAS_DIAG_UNIT;
constexpr auto f16 = CUDA_R_16F, f32 = CUDA_R_32F;

cublasHandle_t h;
float *a, *b, *c, **pointers;
float host[64];
const float one = 1, zero = 0;
const double any_scalar = 0x1.00000'3c003c00p0;  // not 0 as a half, a float, a double or an int

template <class Enum>
Enum bad(int value = 77) {
  return static_cast<Enum>(value);
}

void show(const std::string& call, cublasStatus_t status) {
  std::printf("%s -> %s\n", call.c_str(), cublasGetStatusName(status));
}

void handles() {
  int number = 0;
  cublasMath_t math{};
  cudaStream_t stream = nullptr;
  SHOW(cublasCreate(nullptr));
  SHOW(cublasDestroy(nullptr));
  SHOW(cublasLtDestroy(nullptr));
  SHOW(cublasGetVersion(nullptr, &number));
  SHOW(cublasGetVersion(h, nullptr));
  SHOW(cublasGetProperty(bad<libraryPropertyType>(3), &number));
  SHOW(cublasSetStream(nullptr, nullptr));
  SHOW(cublasGetStream(nullptr, &stream));
  SHOW(cublasGetStream(h, nullptr));
  SHOW(cublasGetMathMode(nullptr, &math));
  SHOW(cublasGetMathMode(h, nullptr));
  SHOW(cublasGetPointerMode(h, nullptr));
  SHOW(cublasSetPointerMode(h, bad<cublasPointerMode_t>()));
  SHOW(cublasSetAtomicsMode(h, bad<cublasAtomicsMode_t>()));
  SHOW(cublasSetMathMode(h, bad<cublasMath_t>(7)));
  SHOW(cublasSetMathMode(h, bad<cublasMath_t>(32)));
  SHOW(cublasSetMathMode(h, bad<cublasMath_t>(16 | 3)));
  SHOW(cublasSetMathMode(h, CUBLAS_DEFAULT_MATH));
  SHOW(cublasSetWorkspace(h, a + 1, 1024));
  SHOW(cublasSetWorkspace(h, nullptr, 0));
  SHOW(cublasSetStream(h, nullptr));
}

void copies() {
  SHOW(cublasSetVector(-1, 4, host, 1, a, 1));
  SHOW(cublasSetVector(0, 4, host, 1, a, 1));
  SHOW(cublasSetVector(0, 0, host, 0, a, 1));
  SHOW(cublasSetVector(4, 0, host, 1, a, 1));
  SHOW(cublasSetVector(4, 4, host, 0, a, 1));
  SHOW(cublasSetVector(4, 4, host, 1, a, -1));
  SHOW(cublasSetVector(4, 4, host, 1, nullptr, 1));
  SHOW(cublasSetVector(4, 4, host, 1, host + 8, 1));
  SHOW(cublasGetVector(4, 4, a, 1, nullptr, 1));
  SHOW(cublasGetVector(4, 4, a, 1, b, 1));
  SHOW(cublasSetMatrix(-1, 4, 4, host, 4, a, 4));
  SHOW(cublasSetMatrix(0, 4, 4, host, 4, a, 4));
  SHOW(cublasSetMatrix(0, 4, 4, host, 0, a, 0));
  SHOW(cublasSetMatrix(4, 4, 0, host, 4, a, 4));
  SHOW(cublasSetMatrix(4, 4, 4, host, 0, a, 4));
  SHOW(cublasSetMatrix(4, 4, 4, host, 3, a, 4));
  SHOW(cublasSetMatrix(4, 1, 4, host, 3, a, 4));
  SHOW(cublasGetMatrix(4, 4, 4, a, 4, host, 3));
  cudaGetLastError();
}

void vectors() {
  int index = 0;
  SHOW(cublasSaxpy(nullptr, 4, &one, a, 1, b, 1));
  SHOW(cublasSaxpy(h, -1, &one, a, 1, b, 1));
  SHOW(cublasSaxpy(h, 4, &one, a, 0, b, 1));
  SHOW(cublasSaxpy(h, 4, &one, a, 1, b, 0));
  SHOW(cublasSaxpy(h, 0, nullptr, nullptr, 1, nullptr, 1));
  SHOW(cublasSscal(h, 4, &one, a, 0));
  SHOW(cublasSscal(h, 4, &one, a, -1));
  SHOW(cublasScopy(h, -1, a, 1, b, 1));
  SHOW(cublasSswap(h, -1, a, 1, b, 1));
  SHOW(cublasSrot(h, -1, a, 1, b, 1, &one, &zero));
  SHOW(cublasSdot(h, -1, a, 1, b, 1, host));
  SHOW(cublasSdot(h, 4, a, 0, b, 0, host));
  SHOW(cublasSdot(h, 4, a, 1, b, 1, nullptr));
  SHOW(cublasSnrm2(h, 4, a, 0, host));
  SHOW(cublasSnrm2(h, 4, a, 1, nullptr));
  SHOW(cublasSasum(h, 4, a, -1, host));
  SHOW(cublasIsamax(h, -1, a, 1, &index));
  SHOW(cublasIsamax(h, 4, a, 1, nullptr));
}

void matrices_and_vectors() {
  SHOW(cublasSgemv(h, bad<cublasOperation_t>(), 4, 2, &one, a, 4, b, 1, &one, c, 1));
  SHOW(cublasSgemv(h, N, -1, 2, &one, a, 4, b, 1, &one, c, 1));
  SHOW(cublasSgemv(h, N, 0, 2, &one, a, 0, b, 1, &one, c, 1));
  SHOW(cublasSgemv(h, N, 0, 2, &one, a, 1, b, 1, &one, c, 1));
  SHOW(cublasSgemv(h, T, 4, 2, &one, a, 2, b, 1, &one, c, 1));
  SHOW(cublasSgemv(h, N, 4, 2, &one, a, 4, b, 0, &one, c, 1));
  SHOW(cublasSgemv(h, N, 4, 2, &one, a, 4, b, 1, &one, c, 0));
  SHOW(cublasSger(h, 4, -1, &one, a, 1, b, 1, c, 4));
  SHOW(cublasSger(h, 4, 2, &one, a, 0, b, 1, c, 4));
  SHOW(cublasSger(h, 4, 2, &one, a, 1, b, 1, c, 2));
  SHOW(cublasSsymv(h, CUBLAS_FILL_MODE_FULL, 4, &one, a, 4, b, 1, &one, c, 1));
  SHOW(cublasSsymv(h, lower, 4, &one, a, 3, b, 1, &one, c, 1));
  SHOW(cublasSsyr(h, lower, 4, &one, a, 0, c, 4));
  SHOW(cublasStrmv(h, lower, N, bad<cublasDiagType_t>(), 4, a, 4, b, 1));
  SHOW(cublasStrsv(h, lower, N, unit, -1, a, 4, b, 1));
  SHOW(cublasStrsv(h, lower, N, unit, 4, a, 4, b, 0));
}

void products() {
  const auto* misaligned = reinterpret_cast<const float*>(reinterpret_cast<const char*>(a) + 2);
  SHOW(cublasSgemm(nullptr, N, N, 4, 2, 3, &one, a, 4, b, 3, &one, c, 4));
  SHOW(cublasSgemm(h, CUBLAS_OP_CONJG, N, 4, 2, 3, &one, a, 4, b, 3, &one, c, 4));
  SHOW(cublasSgemm(h, CUBLAS_OP_C, N, 4, 2, 3, &one, a, 3, b, 3, &one, c, 4));
  SHOW(cublasSgemm(h, N, N, 4, 2, -1, &one, a, 4, b, 3, &one, c, 4));
  SHOW(cublasSgemm(h, N, N, 4, 2, 3, &one, a, 3, b, 3, &one, c, 4));
  SHOW(cublasSgemm(h, N, N, 4, 2, 3, &one, a, 4, b, 2, &one, c, 4));
  SHOW(cublasSgemm(h, N, T, 4, 2, 3, &one, a, 4, b, 2, &one, c, 4));
  SHOW(cublasSgemm(h, N, N, 4, 2, 3, &one, a, 4, b, 3, &one, c, 2));
  SHOW(cublasSgemm(h, N, N, 4, 1, 3, &one, a, 4, b, 3, &one, c, 1));
  SHOW(cublasSgemm(h, N, N, 0, 2, 3, &one, a, 0, b, 3, &one, c, 0));
  SHOW(cublasSgemm(h, N, N, 0, 2, 3, &one, nullptr, 1, b, 3, &one, nullptr, 1));
  SHOW(cublasSgemm(h, N, N, 0, 2, 3, nullptr, a, 1, b, 3, &one, c, 1));
  SHOW(cublasSgemm(h, N, N, 4, 2, 0, &one, a, 4, b, 0, &one, c, 4));
  SHOW(cublasSgemm(h, N, N, 4, 2, 3, nullptr, a, 4, b, 3, &one, c, 4));
  SHOW(cublasSgemm(h, N, N, 4, 2, 3, &one, a, 4, b, 3, nullptr, c, 4));
  SHOW(cublasSgemm(h, N, N, 4, 2, 3, &one, nullptr, 4, b, 3, &one, c, 4));
  SHOW(cublasSgemm(h, N, N, 4, 2, 3, &one, a, 4, b, 3, &one, nullptr, 4));
  SHOW(cublasSgemm(h, N, N, 4, 2, 3, &one, misaligned, 4, b, 3, &one, c, 4));
  SHOW(cublasSgemmStridedBatched(h, N, N, 4, 2, 3, &one, a, 4, 0, b, 3, 0, &one, c, 4, 8, -1));
  SHOW(cublasSgemmStridedBatched(h, N, N, 4, 2, 3, &one, a, 4, 0, b, 3, 0, &one, c, 4, 8, 0));
  SHOW(cublasSgemmStridedBatched(h, N, N, 4, 2, 3, &one, a, 4, 0, b, 3, 0, &one, c, 4, 0, 2));
  SHOW(cublasSgemmBatched(h, N, N, 4, 2, 3, &one, pointers, 4, pointers + 1, 3, &one, pointers + 2,
                          4, -1));
  SHOW(cublasGemmEx(h, N, N, 4, 2, 3, &one, a, f32, 4, b, f32, 3, &one, c, f32, 4,
                    CUBLAS_COMPUTE_32F, bad<cublasGemmAlgo_t>()));
  SHOW(cublasGemmEx(h, N, N, 4, 2, 3, &one, a, f32, 4, b, f32, 3, &one, c, f32, 4,
                    CUBLAS_COMPUTE_32F, CUBLAS_GEMM_ALGO3));
  SHOW(cublasGemmEx(h, N, N, 4, 2, 3, &one, a, f32, 4, b, f32, 3, &one, c, f32, 4,
                    bad<cublasComputeType_t>(1), CUBLAS_GEMM_DEFAULT));
  SHOW(cublasGemmEx(h, N, N, 4, 2, 3, &one, a, f16, 4, b, f32, 3, &one, c, f32, 4,
                    CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  SHOW(cublasGemmEx(h, N, N, 4, 2, 3, &one, a, f32, 3, b, f32, 3, &one, c, f16, 4,
                    CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  SHOW(cublasGemmEx(h, T, N, 4, 4, 3, &one, a, CUDA_R_8I, 3, b, CUDA_R_8I, 3, &one, c, CUDA_R_32I,
                    4, CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT));
  SHOW(cublasSgeam(h, N, N, -1, 2, &one, a, 4, &one, b, 4, c, 4));
  SHOW(cublasSgeam(h, T, N, 4, 2, &one, a, 1, &one, b, 4, c, 4));
  SHOW(cublasSgeam(h, N, N, 4, 2, &one, a, 4, &zero, nullptr, 1, c, 4));
  SHOW(cublasSgeam(h, N, N, 4, 2, &one, a, 4, &zero, nullptr, 4, c, 4));
  SHOW(cublasSgeam(h, N, N, 4, 4, &one, c, 4, &one, b, 4, c, 4));
  SHOW(cublasSgeam(h, T, N, 4, 4, &one, c, 4, &one, b, 4, c, 4));
  SHOW(cublasSgeam(h, N, N, 4, 4, &one, a, 4, &one, c, 5, c, 4));
  SHOW(cublasSgeam(h, T, T, 4, 4, &one, a, 4, &zero, c, 4, c, 4));
}

// A product of two 16 x 16 matrices by cublasLt, which a case changes before it is tried.
struct Lt {
  explicit Lt(cublasComputeType_t compute = CUBLAS_COMPUTE_32F, cudaDataType scale = f32,
              cudaDataType in = f32, cudaDataType out = f32) {
    cublasLtMatmulDescInit(&operation, compute, scale);
    for (int i = 0; i < 4; ++i) cublasLtMatrixLayoutInit(&layouts[i], i < 2 ? in : out, 16, 16, 16);
  }
  template <class Value>
  Lt& with(cublasLtMatmulDescAttributes_t attribute, Value value) {
    cublasLtMatmulDescSetAttribute(&operation, attribute, &value, sizeof value);
    return *this;
  }
  template <class Value>
  Lt& with(const std::string& matrices, cublasLtMatrixLayoutAttribute_t attribute, Value value) {
    for (const char matrix : matrices)
      cublasLtMatrixLayoutSetAttribute(&layouts[matrix - 'A'], attribute, &value, sizeof value);
    return *this;
  }
  cublasStatus_t run(const void* alpha = &any_scalar, const void* addend = c) {
    return cublasLtMatmul(handle(), &operation, alpha, a, layouts, b, layouts + 1, &any_scalar,
                          addend, layouts + 2, c, layouts + 3, nullptr, nullptr, 0, nullptr);
  }
  cublasStatus_t search(int wanted = 1) {
    cublasLtMatmulPreferenceOpaque_t preference;
    cublasLtMatmulPreferenceInit(&preference);
    cublasLtMatmulHeuristicResult_t result;
    int found = 0;
    return cublasLtMatmulAlgoGetHeuristic(handle(), &operation, layouts, layouts + 1, layouts + 2,
                                          layouts + 3, &preference, wanted, &result, &found);
  }
  static cublasLtHandle_t handle() { return reinterpret_cast<cublasLtHandle_t>(h); }

  cublasLtMatmulDescOpaque_t operation{};
  cublasLtMatrixLayoutOpaque_t layouts[4]{};
};

void lt_products() {
  const auto rows = CUBLASLT_MATRIX_LAYOUT_ROWS, ld = CUBLASLT_MATRIX_LAYOUT_LD;
  const auto order = CUBLASLT_MATRIX_LAYOUT_ORDER, batch = CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT;
  const auto epilogue = CUBLASLT_MATMUL_DESC_EPILOGUE, bias = CUBLASLT_MATMUL_DESC_BIAS_POINTER;
  Lt lt;
  long value = 0;
  std::size_t size = 0;
  SHOW(cublasLtMatmulDescSetAttribute(&lt.operation, epilogue, &value, 8));
  SHOW(cublasLtMatmulDescSetAttribute(&lt.operation, epilogue, nullptr, 4));
  SHOW(cublasLtMatmulDescSetAttribute(nullptr, epilogue, &value, 4));
  SHOW(cublasLtMatmulDescGetAttribute(&lt.operation, epilogue, &value, 8, &size));
  SHOW(cublasLtMatmulDescGetAttribute(&lt.operation, epilogue, &value, 4, nullptr));
  SHOW(cublasLtMatmulDescGetAttribute(&lt.operation, epilogue, nullptr, 0, &size));
  SHOW(cublasLtMatmulDescGetAttribute(&lt.operation, epilogue, nullptr, 0, nullptr));
  SHOW(cublasLtMatrixLayoutSetAttribute(lt.layouts, rows, &value, 4));
  SHOW(cublasLtMatrixLayoutInit(lt.layouts, f32, 16, 16, 8));
  SHOW(cublasLtMatrixLayoutDestroy(nullptr));
  SHOW(cublasLtMatmulDescDestroy(nullptr));
  SHOW(Lt().search());
  SHOW(Lt().search(0));
  SHOW(Lt().run());
  SHOW(Lt().run(&one, nullptr));
  SHOW(Lt().with("A", rows, 8L).search());
  SHOW(Lt().with("A", rows, 8L).run());
  SHOW(Lt().with("B", rows, 8L).run());
  SHOW(Lt().with("C", rows, 8L).run(&one, b));
  SHOW(Lt().with("ACD", rows, 0L).run());
  SHOW(Lt().with("A", ld, 8L).search());
  SHOW(Lt().with("A", ld, 8L).run());
  SHOW(Lt().with("C", ld, 32L).run());
  SHOW(Lt().with("C", ld, 32L).run(&one, b));
  SHOW(Lt().with("A", batch, 2).run());
  SHOW(Lt().with("BCD", batch, 2).run());
  SHOW(Lt().with("A", order, CUBLASLT_ORDER_ROW).run());
  SHOW(Lt().with("C", order, CUBLASLT_ORDER_ROW).run(&one, b));
  SHOW(Lt().with("C", CUBLASLT_MATRIX_LAYOUT_TYPE, f16).run(&one, b));
  SHOW(Lt().with(CUBLASLT_MATMUL_DESC_TRANSA, 77).run());
  SHOW(Lt().with(CUBLASLT_MATMUL_DESC_TRANSC, T).run(&one, b));
  SHOW(Lt().with(bias, b).search());
  SHOW(Lt().with(bias, b).run());
  SHOW(Lt().with(epilogue, CUBLASLT_EPILOGUE_BIAS).search());
  SHOW(Lt().with(epilogue, CUBLASLT_EPILOGUE_BIAS).run());
  SHOW(Lt().with(epilogue, CUBLASLT_EPILOGUE_BIAS).with(bias, b + 1).run());
  SHOW(Lt().with(epilogue, CUBLASLT_EPILOGUE_BIAS).with(bias, b).with("ABCD", order, 1).run());
  SHOW(Lt().with(epilogue, CUBLASLT_EPILOGUE_RELU).with("ABCD", order, 1).run());
  SHOW(Lt(CUBLAS_COMPUTE_32F, f32, f16, f16)
           .with(epilogue, CUBLASLT_EPILOGUE_BIAS)
           .with(bias, b)
           .with(CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, f32)
           .run());
  SHOW(Lt(CUBLAS_COMPUTE_32F, f16, f16, f16).run());
  SHOW(Lt(CUBLAS_COMPUTE_16F, f32, f16, f16).run());
  SHOW(Lt(CUBLAS_COMPUTE_32F, f32, f32, f16).search());
}

// For each way to compute, the types of inputs and result that are accepted.
void types() {
  const std::map<std::string, cudaDataType> all = {{"16F", f16},      {"16BF", CUDA_R_16BF},
                                                   {"32F", f32},      {"64F", CUDA_R_64F},
                                                   {"8I", CUDA_R_8I}, {"32I", CUDA_R_32I}};
  const std::map<int, cudaDataType> scales = {
      {64, f16},        {65, f16},        {68, f32}, {69, f32}, {70, CUDA_R_64F}, {71, CUDA_R_64F},
      {72, CUDA_R_32I}, {73, CUDA_R_32I}, {74, f32}, {75, f32}, {77, f32}};
  for (const auto& [number, scale] : scales) {
    const auto compute = static_cast<cublasComputeType_t>(number);
    std::string by_ex, by_lt;
    for (const auto& [in_name, in] : all) {
      for (const auto& [out_name, out] : all) {
        const std::string pair = std::string(" ").append(in_name).append(":").append(out_name);
        const auto note = [&](std::string& list, int status) {
          if (status != CUBLAS_STATUS_NOT_SUPPORTED) list += pair;
          if (status != CUBLAS_STATUS_NOT_SUPPORTED && status != 0) list += "?";
        };
        note(by_ex, cublasGemmEx(h, T, N, 16, 16, 16, &any_scalar, a, in, 16, b, in, 16,
                                 &any_scalar, c, out, 16, compute, CUBLAS_GEMM_DEFAULT));
        if (in != CUDA_R_8I || out != CUDA_R_8I)  // which the emulator lacks
          note(by_lt, Lt(compute, scale, in, out).with(CUBLASLT_MATMUL_DESC_TRANSA, T).search());
      }
    }
    std::printf("cublasGemmEx, compute type %d ->%s\n", number, by_ex.c_str());
    std::printf("cublasLt, compute type %d ->%s\n", number, by_lt.c_str());
  }
}

}  // namespace

int main() {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  for (float** matrix : {&a, &b, &c}) {
    cudaMalloc(matrix, 1 << 16);
    cudaMemset(*matrix, 0, 1 << 16);
  }
  const float* const all[] = {a, b, c};
  cudaMalloc(&pointers, sizeof all);
  cudaMemcpy(pointers, all, sizeof all, cudaMemcpyHostToDevice);
  SHOW(cublasCreate(&h));
  handles();
  copies();
  vectors();
  matrices_and_vectors();
  products();
  lt_products();
  types();
  SHOW(cublasDestroy(h));
  return cudaDeviceReset();
}
