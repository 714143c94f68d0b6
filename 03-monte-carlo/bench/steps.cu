#include <stdexcept>

#include "common/owners.hpp"
#include "methods.hpp"
#include "steps/1_per_thread.cuh"
#include "steps/2_plain_fused.cuh"
#include "steps/3_plain_stratified.cuh"
#include "steps/4_fused.cuh"
#include "steps/5_stratified.cuh"
#include "steps/6_importance.cuh"
#include "steps/7_sobol.cuh"

namespace {

// The first three steps have an entry for each thread, in device memory.
struct Plain {
  explicit Plain(std::uint64_t n)
      : blocks(sampling_blocks(n)), partial(lab::device_array<Sums>(sampling_threads(n))) {}

  [[nodiscard]] double rounding(std::uint64_t count) const {
    // The host adds up the threads' sums one after another.
    return double_rounding(count, blocks * block_size) + double_rounding(blocks * block_size, 1);
  }

  unsigned blocks;
  lab::DevicePtr<Sums> partial;
};

class PerThread : public Method, Plain {
 public:
  explicit PerThread(std::uint64_t n)
      : Plain(n), states_(lab::device_array<curandStateXORWOW>(sampling_threads(n))) {}

  void seed(std::uint64_t seed) override {
    seed_kernel<<<blocks, block_size>>>(states_.get(), seed);
    CUDA_CHECK(cudaGetLastError());
  }

  Estimate integrate(const Problem& problem) override {
    const auto run = [&](auto kind) {
      const auto f = on_unit_cube<double>(kind, problem);
      Sums total;
      // Long slices, since each ends with a copy of all the threads' sums.
      for (Slices slice(problem.n, 4 * max_double_slice); slice.next();) {
        total += sample_per_thread(f, slice.size(), states_.get(), partial.get(), blocks);
      }
      return estimate_from(total, f.typical, problem.n, rounding(problem.n));
    };
    return std::visit(run, problem.integrand);
  }

 private:
  lab::DevicePtr<curandStateXORWOW> states_;
};

class PlainFused : public Method, Plain {
 public:
  using Plain::Plain;

  Estimate integrate(const Problem& problem) override {
    const auto run = [&](auto kind) {
      const auto f = on_unit_cube<float>(kind, problem);
      const Sums total = sample_plain_fused(f, problem.n, problem.seed, partial.get(), blocks);
      return estimate_from(total, f.typical, problem.n, float_rounding + rounding(problem.n));
    };
    return std::visit(run, problem.integrand);
  }
};

class PlainStratified : public Method, Plain {
 public:
  using Plain::Plain;

  Estimate integrate(const Problem& problem) override {
    std::vector<Sums> totals(std::min<std::uint64_t>(problem.n, stratified_replicates));
    const std::uint64_t cells = problem.n / totals.size();
    const auto run = [&]<class F>(F kind) {
      if constexpr (F::dimensions == 1) {
        for (unsigned r = 0; r < totals.size(); ++r) {
          totals[r] = sample_plain_stratified(on_unit_cube<double>(kind, problem), cells,
                                              problem.seed, r, partial.get(), blocks);
        }
      } else {
        throw std::invalid_argument("plain-stratified is for one dimension");
      }
    };
    std::visit(run, problem.integrand);
    return estimate_from(totals, cells, rounding(cells));
  }
};

struct Fused {
  template <class F>
  Estimate operator()(F f, const Problem& problem, const PartialSums& partial) const {
    return integrate_fused(on_unit_cube<float>(f, problem), problem.n, problem.seed, partial);
  }
};

struct Stratified {
  template <class F>
  Estimate operator()(F f, const Problem& problem, const PartialSums& partial) const {
    return integrate_stratified(on_unit_cube<double>(f, problem), problem.n, problem.seed, partial);
  }
};

struct Importance {
  template <class F>
  Estimate operator()(F /*f*/, const Problem& problem, const PartialSums& partial) const {
    if constexpr (HasDensity<F>) {
      const Reweighted<F> f(problem.from, problem.to);
      return integrate_importance(f, problem.n, problem.seed, partial);
    } else {
      throw std::invalid_argument("importance sampling needs an integrand with a density");
    }
  }
};

struct Sobol {
  template <class F>
  Estimate operator()(F f, const Problem& problem, const PartialSums& partial) const {
    return integrate_sobol(on_unit_cube<double>(f, problem), problem.n, problem.seed, partial);
  }
};

// Gives one of the tuned steps its `partial` array, and the integrand by its own type.
template <class Step>
class OnDevice : public Method {
 public:
  Estimate integrate(const Problem& problem) override {
    return std::visit([&](auto f) { return step_(f, problem, partial_); }, problem.integrand);
  }

 private:
  Step step_;
  PartialSums partial_ = allocate_partial_sums();
};

}  // namespace

std::unique_ptr<Method> per_thread(std::uint64_t n) { return std::make_unique<PerThread>(n); }
std::unique_ptr<Method> plain_fused(std::uint64_t n) { return std::make_unique<PlainFused>(n); }
std::unique_ptr<Method> plain_stratified(std::uint64_t n) {
  return std::make_unique<PlainStratified>(n);
}
std::unique_ptr<Method> fused(std::uint64_t /*n*/) { return std::make_unique<OnDevice<Fused>>(); }
std::unique_ptr<Method> stratified(std::uint64_t /*n*/) {
  return std::make_unique<OnDevice<Stratified>>();
}
std::unique_ptr<Method> importance(std::uint64_t /*n*/) {
  return std::make_unique<OnDevice<Importance>>();
}
std::unique_ptr<Method> sobol(std::uint64_t /*n*/) { return std::make_unique<OnDevice<Sobol>>(); }
