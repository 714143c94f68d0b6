// The steps and the baselines behind one interface, so that they are checked and timed alike.
#pragma once

#include <memory>

#include "problem.hpp"
#include "steps/parts/estimate.hpp"

// A method allocates its memory when it is made, before any clock starts. It then serves any
// problem of the same n.
class Method {
 public:
  virtual ~Method() = default;
  // Restarts a generator that has state. It is apart from integrating, so that it is not timed.
  virtual void seed(std::uint64_t /*seed*/) {}
  virtual Estimate integrate(const Problem& problem) = 0;
};

using MakeMethod = std::unique_ptr<Method> (*)(std::uint64_t n);

std::unique_ptr<Method> per_thread(std::uint64_t n);
std::unique_ptr<Method> plain_fused(std::uint64_t n);
std::unique_ptr<Method> plain_stratified(std::uint64_t n);  // for one dimension
std::unique_ptr<Method> fused(std::uint64_t n);
std::unique_ptr<Method> stratified(std::uint64_t n);
std::unique_ptr<Method> importance(std::uint64_t n);  // for an integrand that has a density
std::unique_ptr<Method> sobol(std::uint64_t n);
std::unique_ptr<Method> on_cpu(std::uint64_t n);
std::unique_ptr<Method> with_libraries(std::uint64_t n);
