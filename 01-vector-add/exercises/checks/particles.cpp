#include <array>
#include <bit>

#include "tools/harness/exercise_values.hpp"

struct Particle {
  float x, y, z;
  float vx, vy, vz;
  float mass, charge;
};
struct OnDevice;

OnDevice* upload(const Particle* host, std::size_t n);
void move_particles(OnDevice* device, float dt);
void download(const OnDevice* device, Particle* host);
void release(OnDevice* device);

// A particle takes 32 bytes, and there are several copies of each.
lab::CheckedSizes lab::checked_sizes() { return {.large = 1'100'000, .most = 4'500'000}; }

lab::Verdict lab::check_answer(Attempt& attempt) {
  using Fields = std::array<float, 8>;
  const std::size_t n = attempt.n;
  const auto old_at = [&](std::size_t i, std::size_t field) {
    return static_cast<float>(attempt.nonzero(8 * i + field, 999)) / 2;
  };
  std::vector<Particle> particles(n);
  for (std::size_t i = 0; i < n; ++i) {
    const auto at = [&](int field) { return old_at(i, field); };
    particles[i] = {at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7)};
  }
  const std::unique_ptr<OnDevice, decltype(&release)> device(upload(particles.data(), n), release);
  std::ranges::fill(particles, Particle{});  // `download` must bring every field back

  std::vector<float> steps{static_cast<float>(2 + attempt.number(8 * n, 5))};
  if (n > 1 && n < 2000) steps.push_back(-0.25f);
  float elapsed = 0;
  for (const float dt : steps) {
    attempt.run([&] { move_particles(device.get(), dt); });
    elapsed += dt;
  }
  download(device.get(), particles.data());

  constexpr std::array names{"x", "y", "z", "vx", "vy", "vz", "mass", "charge"};
  for (std::size_t i = 0; i < n; ++i) {
    const auto actual = std::bit_cast<Fields>(particles[i]);
    for (std::size_t field = 0; field < actual.size(); ++field) {
      const float expected = old_at(i, field) + (field < 3 ? elapsed * old_at(i, 3 + field) : 0);
      if (actual[field] == expected) continue;
      return wrong(text(describe_place(i, n), "in ", names[field], ", ",
                        describe_difference(actual[field], expected), ", where the particle was ",
                        listed(0, 8, [&](std::size_t each) { return old_at(i, each); }),
                        " and it was moved with dt = ",
                        listed(0, steps.size(), [&](std::size_t step) { return steps[step]; })));
    }
  }
  return {};
}
