#include "common/owners.hpp"
#include "sources.hpp"
#include "steps/1_stored_state.cuh"
#include "steps/2_stateless.cuh"

namespace {

class StoredState : public Source {
 public:
  explicit StoredState(const Request& request)
      : request_(request),
        blocks_(request.blocks != 0 ? request.blocks : stored_state_blocks(request.n)),
        states_(lab::device_array<curandStateXORWOW>(std::size_t{blocks_} * block_size)) {}

  void seed() override { seed_states(states_.get(), blocks_, request_.seed); }
  void draw() override {
    draw_stored_state(states_.get(), blocks_, request_.out, request_.n, request_.distribution);
  }

 private:
  Request request_;
  unsigned blocks_;
  lab::DevicePtr<curandStateXORWOW> states_;
};

class Stateless : public Source {
 public:
  explicit Stateless(const Request& request) : request_(request) {}

  void seed() override {}
  void draw() override {
    draw_stateless(request_.out, request_.n, request_.distribution, request_.seed, request_.blocks);
  }

 private:
  Request request_;
};

}  // namespace

std::unique_ptr<Source> stored_state(const Request& request) {
  return std::make_unique<StoredState>(request);
}

std::unique_ptr<Source> stateless(const Request& request) {
  return std::make_unique<Stateless>(request);
}
