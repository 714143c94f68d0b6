#include <stdexcept>

#include "common/owners.hpp"
#include "methods.hpp"
#include "steps/1_per_thread.cuh"
#include "steps/2_fused.cuh"
#include "steps/3_stratified.cuh"
#include "steps/4_importance.cuh"
#include "steps/5_sobol.cuh"

namespace {

struct PerThread {
  lab::DevicePtr<curandStateXORWOW> states;

  template <class F>
  Estimate operator()(F f, const Problem& problem, const PartialSums& partial) const {
    return integrate_per_thread(on_unit_cube<double>(f, problem), problem.n, states.get(), partial);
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

// Gives one of the steps above its `partial` array, and the integrand by its own type.
template <class Step>
class OnDevice : public Method {
 public:
  Estimate integrate(const Problem& problem) override {
    return std::visit([&](auto f) { return step_(f, problem, partial_); }, problem.integrand);
  }

 protected:
  Step step_;

 private:
  PartialSums partial_ = allocate_partial_sums();
};

class SeededPerThread : public OnDevice<PerThread> {
 public:
  explicit SeededPerThread(std::uint64_t n) : n_(n) {
    step_.states = lab::device_array<curandStateXORWOW>(sampling_threads(n));
  }

  void seed(std::uint64_t seed) override { seed_states(step_.states.get(), n_, seed); }

 private:
  std::uint64_t n_;
};

}  // namespace

std::unique_ptr<Method> per_thread(std::uint64_t n) { return std::make_unique<SeededPerThread>(n); }
std::unique_ptr<Method> fused(std::uint64_t /*n*/) { return std::make_unique<OnDevice<Fused>>(); }
std::unique_ptr<Method> stratified(std::uint64_t /*n*/) {
  return std::make_unique<OnDevice<Stratified>>();
}
std::unique_ptr<Method> importance(std::uint64_t /*n*/) {
  return std::make_unique<OnDevice<Importance>>();
}
std::unique_ptr<Method> sobol(std::uint64_t /*n*/) { return std::make_unique<OnDevice<Sobol>>(); }
