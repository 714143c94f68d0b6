// What cuBLAS computes. This also builds with nvcc and passes with the real library. The inputs are
// small whole numbers, so that every order of adding gives the same result.
#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <cublasLt.h>
#include <cublas_v2.h>

#include <cmath>
#include <functional>
#include <random>

#include "../runtime/support.cuh"

#define WORKS(...) REQUIRE((__VA_ARGS__) == CUBLAS_STATUS_SUCCESS)

namespace {

using Numbers = std::vector<double>;
using Elements = std::function<double(int row, int column)>;
constexpr auto N = CUBLAS_OP_N, T = CUBLAS_OP_T;

int random_below(int limit) {
  static std::mt19937 generator(24);  // NOLINT(bugprone-random-generator-seed)
  return static_cast<int>(generator() % limit);
}

Numbers random_numbers(int count) {
  Numbers numbers(count);
  for (double& number : numbers) number = random_below(7) - 3;
  return numbers;
}

// Numbers on the device, with a copy of what they were at first.
template <class Number = float>
struct Array : Zeros<Number> {
  explicit Array(const Numbers& numbers) : Zeros<Number>(numbers.size()), first(numbers) {
    const std::vector<Number> stored(numbers.begin(), numbers.end());
    SUCCEEDS(cudaMemcpy(this->data, stored.data(), this->bytes(), cudaMemcpyHostToDevice));
    SUCCEEDS(cudaDeviceSynchronize());
  }
  operator Number*() const { return this->data; }
  [[nodiscard]] Numbers now() const {
    Numbers numbers;
    for (const Number number : this->read()) numbers.push_back(static_cast<double>(number));
    return numbers;
  }
  [[nodiscard]] Elements as_matrix(int ld, cublasOperation_t operation = N, int start = 0) const {
    return [=, this](int row, int column) {
      return first[start + (operation == N ? row + column * ld : column + row * ld)];
    };
  }
  Numbers first;
};

struct Handle {
  Handle() { WORKS(cublasCreate(&handle)); }
  Handle(const Handle&) = delete;
  ~Handle() { cublasDestroy(handle); }
  operator cublasHandle_t() const { return handle; }
  cublasHandle_t handle = nullptr;
};

double dot(const Elements& a, const Elements& b, int row, int column, int k) {
  double sum = 0;
  for (int i = 0; i < k; ++i) sum += a(row, i) * b(i, column);
  return sum;
}

// Products of a random shape, 2 A B - C, in a batch whose matrices have gaps between their columns.
template <class In, class Out>
struct Products {
  explicit Products(int count, int longest = 20)
      : count(count),
        m(1 + random_below(longest)),
        n(1 + random_below(longest)),
        k(1 + random_below(20)) {}

  void check() const {
    Numbers expected = c.first;
    for (int i = 0; i < count; ++i) {
      const Elements left = a.as_matrix(lda, op_a, i * stride_a);
      const Elements right = b.as_matrix(ldb, op_b, i * stride_b);
      for (int column = 0; column < n; ++column) {
        for (int row = 0; row < m; ++row) {
          double& element = expected[i * stride_c + column * ldc + row];
          element = 2 * dot(left, right, row, column, k) - element;
        }
      }
    }
    INFO(m, " x ", n, " x ", k, ", operations ", op_a, " and ", op_b);
    REQUIRE(c.now() == expected);
  }

  int count, m, n, k;
  cublasOperation_t op_a = random_below(2) ? T : N, op_b = random_below(2) ? T : N;
  int lda = (op_a == N ? m : k) + random_below(3), stride_a = lda * (op_a == N ? k : m);
  int ldb = (op_b == N ? k : n) + random_below(3), stride_b = ldb * (op_b == N ? n : k);
  int ldc = m + random_below(3), stride_c = ldc * n + random_below(3);
  Array<In> a{random_numbers(count * stride_a)}, b{random_numbers(count * stride_b)};
  Array<Out> c{random_numbers(count * stride_c)};
};

template <class Number>
struct Pointers : Zeros<Number*> {
  Pointers(Number* first, int stride, int count) : Zeros<Number*>(count) {
    std::vector<Number*> all(count);
    for (int i = 0; i < count; ++i) all[count - 1 - i] = first + i * stride;
    SUCCEEDS(cudaMemcpy(this->data, all.data(), this->bytes(), cudaMemcpyHostToDevice));
  }
};

template <class Number, class Plain, class Strided, class Batched>
void check_gemms(Plain plain, Strided strided, Batched batched) {
  const Handle h;
  const Number alpha = 2.0, beta = -1.0;
  for (int trial = 0; trial < 8; ++trial) {
    const Products<Number, Number> p(1, trial == 0 ? 600 : 20), q(3), r(3);
    WORKS(
        plain(h, p.op_a, p.op_b, p.m, p.n, p.k, &alpha, p.a, p.lda, p.b, p.ldb, &beta, p.c, p.ldc));
    p.check();
    WORKS(strided(h, q.op_a, q.op_b, q.m, q.n, q.k, &alpha, q.a, q.lda, q.stride_a, q.b, q.ldb,
                  q.stride_b, &beta, q.c, q.ldc, q.stride_c, 3));
    q.check();
    const Pointers<Number> a(r.a, r.stride_a, 3), b(r.b, r.stride_b, 3), c(r.c, r.stride_c, 3);
    WORKS(batched(h, r.op_a, r.op_b, r.m, r.n, r.k, &alpha, a.data, r.lda, b.data, r.ldb, &beta,
                  c.data, r.ldc, 3));
    r.check();
  }
}

template <class In, class Out, class Scale>
void check_gemm_ex(cudaDataType in, cudaDataType out, cublasComputeType_t compute) {
  const Handle h;
  const Scale alpha = 2.0, beta = -1.0;
  const Products<In, Out> p(1), q(2), r(2);
  WORKS(cublasGemmEx(h, p.op_a, p.op_b, p.m, p.n, p.k, &alpha, p.a, in, p.lda, p.b, in, p.ldb,
                     &beta, p.c, out, p.ldc, compute, CUBLAS_GEMM_DEFAULT));
  p.check();
  WORKS(cublasGemmStridedBatchedEx(h, q.op_a, q.op_b, q.m, q.n, q.k, &alpha, q.a, in, q.lda,
                                   q.stride_a, q.b, in, q.ldb, q.stride_b, &beta, q.c, out, q.ldc,
                                   q.stride_c, 2, compute, CUBLAS_GEMM_DEFAULT_TENSOR_OP));
  q.check();
  const Pointers<In> a(r.a, r.stride_a, 2), b(r.b, r.stride_b, 2);
  const Pointers<Out> c(r.c, r.stride_c, 2);
  WORKS(cublasGemmBatchedEx(
      h, r.op_a, r.op_b, r.m, r.n, r.k, &alpha, reinterpret_cast<void**>(a.data), in, r.lda,
      reinterpret_cast<void**>(b.data), in, r.ldb, &beta, reinterpret_cast<void**>(c.data), out,
      r.ldc, 2, compute, CUBLAS_GEMM_DEFAULT));
  r.check();
}

const float zero = 0, one = 1, two = 2;

}  // namespace

TEST_CASE("gemm and its batched forms, in each precision") {
  check_gemms<float>(cublasSgemm, cublasSgemmStridedBatched, cublasSgemmBatched);
  check_gemms<double>(cublasDgemm_64, cublasDgemmStridedBatched, cublasDgemmBatched_64);
  check_gemms<__half>(cublasHgemm, cublasHgemmStridedBatched_64, cublasHgemmBatched);
}

TEST_CASE("GemmEx mixes types") {
  check_gemm_ex<__half, float, float>(CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F);
  check_gemm_ex<__half, __half, __half>(CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F);
  check_gemm_ex<__nv_bfloat16, __nv_bfloat16, float>(CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F);
  check_gemm_ex<float, float, float>(CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_16BF);
  check_gemm_ex<double, double, double>(CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F);

  const Handle h;
  const Array<signed char> a(Numbers(16, 127)), b(Numbers(16, -128));
  const Array<int> c(Numbers(16, 1 << 30));
  const int unit = 1;
  WORKS(cublasGemmEx(h, T, N, 4, 4, 4, &unit, a, CUDA_R_8I, 4, b, CUDA_R_8I, 4, &unit, c,
                     CUDA_R_32I, 4, CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT));
  CHECK(c.now() == Numbers(16, (1 << 30) - 4 * 127 * 128));
}

TEST_CASE("inputs lose bits only if the program allows tensor cores") {
  const Handle h;
  constexpr int n = 256;
  const Array a(Numbers(n * n, 1 + 0x1.8p-11)), b(Numbers(n * n, 1)), c(Numbers(n * n));
  WORKS(cublasSgemm(h, N, N, n, n, n, &one, a, n, b, n, &zero, c, n));
  CHECK(c.now()[0] == n * (1 + 0x1.8p-11));
  WORKS(cublasSetMathMode(h, CUBLAS_TF32_TENSOR_OP_MATH));
  WORKS(cublasSgemm(h, N, N, n, n, n, &one, a, n, b, n, &zero, c, n));
  CHECK(c.now()[0] == n * (1 + 0x1p-10));
  WORKS(cublasGemmEx(h, N, N, n, n, n, &one, a, CUDA_R_32F, n, b, CUDA_R_32F, n, &zero, c,
                     CUDA_R_32F, n, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  CHECK(c.now()[0] == n * (1 + 0x1p-10));
}

TEST_CASE("what is multiplied by 0 is not read") {
  const Handle h;
  const Array a({1, 2, 3, 4}), nans(Numbers(4, NAN)), c(Numbers(4, NAN)), y(Numbers(2, NAN));
  WORKS(cublasSgemm(h, N, N, 2, 2, 2, &one, a, 2, a, 2, &zero, c, 2));
  CHECK(c.now() == Numbers{7, 10, 15, 22});
  WORKS(cublasSgemm(h, N, N, 2, 2, 2, &zero, nans, 2, nans, 2, &two, c, 2));
  CHECK(c.now() == Numbers{14, 20, 30, 44});
  WORKS(cublasSgemm(h, N, N, 2, 2, 0, &one, nans, 2, nans, 2, &two, c, 2));
  CHECK(c.now() == Numbers{28, 40, 60, 88});
  WORKS(cublasSgeam(h, T, N, 2, 2, &one, a, 2, &zero, nans, 2, c, 2));
  CHECK(c.now() == Numbers{1, 3, 2, 4});
  WORKS(cublasSgemv(h, N, 2, 2, &one, a, 2, a, 1, &zero, y, 1));
  CHECK(y.now() == Numbers{7, 10});
  WORKS(cublasSgemv(h, N, 2, 0, &one, a, 2, a, 1, &zero, y, 1));  // which does nothing at all
  WORKS(cublasSaxpy(h, 2, &zero, nans, 1, y, 1));
  CHECK(y.now() == Numbers{7, 10});
  WORKS(cublasSscal(h, 4, &zero, nans, 1));  // but this does multiply
  CHECK(std::isnan(nans.now()[0]));
}

TEST_CASE("level 1 changes vectors, by any steps") {
  const Handle h;
  const Array x({1, 2, 3, 4, 5}), y({10, 20, 30});
  WORKS(cublasSaxpy(h, 3, &two, x, 2, y, 1));
  CHECK(y.now() == Numbers{12, 26, 40});
  WORKS(cublasSaxpy_64(h, 3, &one, x, -2, y, 1));
  CHECK(y.now() == Numbers{17, 29, 41});
  WORKS(cublasSscal(h, 2, &two, y, 2));
  WORKS(cublasSscal(h, 2, &two, y, -1));
  CHECK(y.now() == Numbers{34, 29, 82});
  WORKS(cublasSswap(h, 2, x, 3, y, -1));
  CHECK(x.now() == Numbers{29, 2, 3, 34, 5});
  CHECK(y.now() == Numbers{4, 1, 82});
  WORKS(cublasSrot(h, 2, x, 1, y, 1, &one, &two));
  CHECK(x.now() == Numbers{37, 4, 3, 34, 5});
  CHECK(y.now() == Numbers{-54, -3, 82});
  WORKS(cublasScopy(h, 3, x, 0, y, 1));
  CHECK(y.now() == Numbers{37, 37, 37});
}

TEST_CASE("level 1 reduces vectors") {
  const Handle h;
  const Array<double> x({3, -12, 4, 12}), large({3e200, 4e200});
  double result = -1;
  int index = -1;
  std::int64_t long_index = -1;
  WORKS(cublasDdot(h, 2, x, 1, x, -2, &result));
  CHECK(result == -24);
  WORKS(cublasDasum(h, 4, x, 1, &result));
  CHECK(result == 31);
  WORKS(cublasDnrm2(h, 2, large, 1, &result));
  CHECK(result == doctest::Approx(5e200));
  WORKS(cublasDdot(h, 0, x, 1, x, 1, &result));
  CHECK(result == 0);
  WORKS(cublasDasum(h, 4, x, -1, &result));
  CHECK(result == 0);
  WORKS(cublasIdamax(h, 4, x, 1, &index));
  CHECK(index == 2);  // the first, counting from 1
  WORKS(cublasIdamin_64(h, 3, x + 1, 1, &long_index));
  CHECK(long_index == 2);
  WORKS(cublasIdamax(h, 0, x, 1, &index));
  CHECK(index == 0);
}

TEST_CASE("level 2, with general matrices") {
  const Handle h;
  const Array a({1, 2, 99, 3, 4, 99, 5, 6}), x({1, 0, -1}), y({10, 20, 30});
  WORKS(cublasSgemv(h, N, 2, 3, &two, a, 3, x, 1, &one, y, 2));
  CHECK(y.now() == Numbers{2, 20, 22});
  WORKS(cublasSgemv(h, T, 2, 3, &one, a, 3, x, -2, &one, y, -1));
  CHECK(y.now() == Numbers{3, 21, 23});
  WORKS(cublasSger(h, 2, 3, &two, y, 1, x, 1, a, 3));
  CHECK(a.now() == Numbers{7, 44, 99, 3, 4, 99, -1, -36});
  WORKS(cublasSgemvStridedBatched(h, T, 2, 1, &one, a, 3, 3, x, 2, 0, &zero, y, 1, 1, 3));
  CHECK(y.now() == Numbers{-37, -1, 35});
  const Pointers<float> matrices(a, 3, 3), xs(x, 0, 3), ys(y, 1, 3);
  WORKS(cublasSgemvBatched(h, T, 2, 1, &one, matrices.data, 3, xs.data, 1, &one, ys.data, 1, 3));
  CHECK(y.now() == Numbers{-30, 2, 34});
}

TEST_CASE("level 2 touches only its triangle") {
  const Handle h;
  const Array lower({2, 3, NAN, 4}), upper({NAN, NAN, 3, NAN}), x({1, 2}), y({1, 1});
  WORKS(cublasSsymv(h, CUBLAS_FILL_MODE_LOWER, 2, &one, lower, 2, x, 1, &two, y, 1));
  CHECK(y.now() == Numbers{10, 13});
  WORKS(cublasStrmv(h, CUBLAS_FILL_MODE_LOWER, T, CUBLAS_DIAG_NON_UNIT, 2, lower, 2, x, 1));
  CHECK(x.now() == Numbers{8, 8});
  WORKS(cublasStrsv(h, CUBLAS_FILL_MODE_LOWER, N, CUBLAS_DIAG_NON_UNIT, 2, lower, 2, x, 1));
  CHECK(x.now() == Numbers{4, -1});
  WORKS(cublasStrsv(h, CUBLAS_FILL_MODE_UPPER, N, CUBLAS_DIAG_UNIT, 2, upper, 2, x, 1));
  CHECK(x.now() == Numbers{7, -1});
  WORKS(cublasStrsv(h, CUBLAS_FILL_MODE_UPPER, T, CUBLAS_DIAG_UNIT, 2, upper, 2, x, 1));
  CHECK(x.now() == Numbers{7, -22});
  const Array a({1, 1, 1, 1});
  WORKS(cublasSsyr(h, CUBLAS_FILL_MODE_UPPER, 2, &one, y, 1, a, 2));
  CHECK(a.now() == Numbers{101, 1, 131, 170});
}

TEST_CASE("the helpers copy by steps") {
  const Array a(Numbers(6, 0));
  const Stream stream;
  std::vector<float> host = {1, 2, 3, 4};
  WORKS(cublasSetMatrix(2, 2, sizeof(float), host.data(), 2, a, 3));
  WORKS(cublasSetVectorAsync(2, sizeof(float), host.data(), 3, a + 2, 3, stream));
  CHECK(a.now() == Numbers{1, 2, 1, 3, 4, 4});
  WORKS(cublasGetVector(2, sizeof(float), a + 1, 2, host.data(), 1));
  WORKS(cublasGetMatrixAsync(1, 2, sizeof(float), a, 5, &host[2], 1, stream));
  SUCCEEDS(cudaStreamSynchronize(stream));
  CHECK(host == std::vector<float>{2, 3, 1, 4});
}

TEST_CASE("a graph keeps the host's scalars, and reads the device's at each launch") {
  const Handle h;
  const Stream stream;
  const Array x({1, 2}), y({0, 0}), scalar({0});
  float alpha = 3;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  WORKS(cublasSetStream(h, stream));
  SUCCEEDS(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  WORKS(cublasSaxpy(h, 2, &alpha, x, 1, y, 1));
  WORKS(cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE));
  WORKS(cublasSasum(h, 2, y, 1, scalar));
  WORKS(cublasSscal(h, 2, scalar, y, 1));
  SUCCEEDS(cudaStreamEndCapture(stream, &graph));
  alpha = 100;
  CHECK(y.now() == Numbers{0, 0});
  SUCCEEDS(cudaGraphInstantiate(&executable, graph));
  SUCCEEDS(cudaGraphLaunch(executable, stream));
  SUCCEEDS(cudaGraphLaunch(executable, stream));
  CHECK(y.now() == Numbers{2700, 5400});
  SUCCEEDS(cudaGraphExecDestroy(executable));
  SUCCEEDS(cudaGraphDestroy(graph));

  cudaStream_t its_stream = nullptr;
  cublasPointerMode_t its_mode{};
  WORKS(cublasGetStream(h, &its_stream));
  WORKS(cublasGetPointerMode(h, &its_mode));
  CHECK((its_stream == stream && its_mode == CUBLAS_POINTER_MODE_DEVICE));
}

TEST_CASE("cublasLt adds a bias to each column, and then applies a function") {
  constexpr int m = 8, n = 4, k = 12;
  const Array a(random_numbers(k * m)), b(random_numbers(k * n)), c(random_numbers(m * n));
  const Array bias(random_numbers(m)), d(Numbers(m * n, NAN));
  cublasLtHandle_t handle = nullptr;
  cublasLtMatmulDesc_t operation = nullptr;
  cublasLtMatmulPreference_t preference = nullptr;
  cublasLtMatrixLayout_t of_a = nullptr, of_b = nullptr, of_c = nullptr;
  WORKS(cublasLtCreate(&handle));
  WORKS(cublasLtMatmulDescCreate(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  WORKS(cublasLtMatmulPreferenceCreate(&preference));
  WORKS(cublasLtMatrixLayoutCreate(&of_a, CUDA_R_32F, k, m, k));
  WORKS(cublasLtMatrixLayoutCreate(&of_b, CUDA_R_32F, k, n, n));
  WORKS(cublasLtMatrixLayoutCreate(&of_c, CUDA_R_32F, m, n, m));
  const auto set = [&](cublasLtMatmulDescAttributes_t attribute, auto value) {
    WORKS(cublasLtMatmulDescSetAttribute(operation, attribute, &value, sizeof value));
  };
  const cublasLtOrder_t by_rows = CUBLASLT_ORDER_ROW;
  WORKS(cublasLtMatrixLayoutSetAttribute(of_b, CUBLASLT_MATRIX_LAYOUT_ORDER, &by_rows, 4));
  set(CUBLASLT_MATMUL_DESC_TRANSA, T);

  for (const int epilogue : {CUBLASLT_EPILOGUE_DEFAULT, CUBLASLT_EPILOGUE_BIAS,
                             CUBLASLT_EPILOGUE_RELU_BIAS, CUBLASLT_EPILOGUE_GELU_BIAS}) {
    set(CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
    if (epilogue & CUBLASLT_EPILOGUE_BIAS) set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias.data);
    cublasLtMatmulHeuristicResult_t best{};
    int found = 0;
    WORKS(cublasLtMatmulAlgoGetHeuristic(handle, operation, of_a, of_b, of_c, of_c, preference, 1,
                                         &best, &found));
    REQUIRE(found == 1);
    const float alpha = 0.125;
    WORKS(cublasLtMatmul(handle, operation, &alpha, a, of_a, b, of_b, &one, c, of_c, d, of_c,
                         &best.algo, nullptr, 0, nullptr));
    const Numbers results = d.now();
    for (int i = 0; i < m * n; ++i) {
      double x = alpha * dot(a.as_matrix(k, T), b.as_matrix(n, T), i % m, i / m, k) + c.first[i];
      if (epilogue & CUBLASLT_EPILOGUE_BIAS) x += bias.first[i % m];
      if (epilogue & CUBLASLT_EPILOGUE_RELU) x = std::max(x, 0.0);
      if (epilogue & CUBLASLT_EPILOGUE_GELU) x *= (1 + std::erf(x / std::sqrt(2))) / 2;
      REQUIRE(results[i] == doctest::Approx(x).epsilon(1e-3));
    }
  }
  for (cublasLtMatrixLayout_t layout : {of_a, of_b, of_c})
    WORKS(cublasLtMatrixLayoutDestroy(layout));
  WORKS(cublasLtMatmulPreferenceDestroy(preference));
  WORKS(cublasLtMatmulDescDestroy(operation));
  WORKS(cublasLtDestroy(handle));
}

TEST_CASE("cublasLt multiplies batches") {
  const Handle h;
  const Products<float, float> p(3);
  cublasLtMatmulDescOpaque_t operation;
  WORKS(cublasLtMatmulDescInit(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  const auto layout = [&](int rows, int columns, int ld, cublasOperation_t op, long stride) {
    cublasLtMatrixLayoutOpaque_t made;
    const int order = op == N ? CUBLASLT_ORDER_COL : CUBLASLT_ORDER_ROW;
    WORKS(cublasLtMatrixLayoutInit(&made, CUDA_R_32F, rows, columns, ld));
    WORKS(cublasLtMatrixLayoutSetAttribute(&made, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, 4));
    WORKS(cublasLtMatrixLayoutSetAttribute(&made, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &p.count, 4));
    WORKS(cublasLtMatrixLayoutSetAttribute(&made, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET,
                                           &stride, 8));
    return made;
  };
  auto a = layout(p.m, p.k, p.lda, p.op_a, p.stride_a);
  auto b = layout(p.k, p.n, p.ldb, p.op_b, p.stride_b);
  auto c = layout(p.m, p.n, p.ldc, N, p.stride_c);
  const float beta = -1;
  WORKS(cublasLtMatmul(reinterpret_cast<cublasLtHandle_t>(h.handle), &operation, &two, p.a, &a, p.b,
                       &b, &beta, p.c, &c, p.c, &c, nullptr, nullptr, 0, nullptr));
  p.check();
}
