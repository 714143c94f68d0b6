// Move n particles: add dt times each one's velocity to its position. This code is right, but its
// kernel wastes most of the memory traffic that it causes. Find out why, and fix it:
//
//   ./lab profile 01-vector-add/exercises/particles.cu --draw
//
// The host keeps an array of Particle, which must stay as it is. How the particles are laid out on
// the device is up to you. A simulation uploads once and moves many times, so only move_particles
// is measured. n may be 0.
//
// Beyond the right values, the check demands that:
//   - kernels do the work, not the host
//   - a large input is shared among 128 threads or more
//   - a large input is spread over 2 blocks or more
//   - on average, at least 2 of a warp's 32 lanes are active
//   - copies between host and device come to at most 1 byte for each element
//   - global accesses are coalesced: at most 1.5 times the sectors that their bytes need
//   - the kernels are your own, not an algorithm of Thrust's or CUB's
#include <vector>

#include "common/grid.hpp"

struct Particle {
  float x, y, z;
  float vx, vy, vz;
  float mass, charge;
};

// TODO: choose a better layout, and change the code below to suit it.
struct OnDevice {
  Particle* particles;
  std::size_t n;
};

__global__ void move_kernel(Particle* particles, std::size_t n, float dt) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= n) return;
  particles[i].x += dt * particles[i].vx;
  particles[i].y += dt * particles[i].vy;
  particles[i].z += dt * particles[i].vz;
}

OnDevice* upload(const Particle* host, std::size_t n) {
  Particle* particles = nullptr;
  CUDA_CHECK(cudaMalloc(&particles, n * sizeof(Particle)));
  CUDA_CHECK(cudaMemcpy(particles, host, n * sizeof(Particle), cudaMemcpyHostToDevice));
  return new OnDevice{particles, n};
}

void move_particles(OnDevice* device, float dt) {
  if (device->n == 0) return;
  move_kernel<<<lab::ceil_div(device->n, 256), 256>>>(device->particles, device->n, dt);
  CUDA_CHECK(cudaGetLastError());
}

void download(const OnDevice* device, Particle* host) {
  const std::size_t bytes = device->n * sizeof(Particle);
  CUDA_CHECK(cudaMemcpy(host, device->particles, bytes, cudaMemcpyDeviceToHost));
}

void release(OnDevice* device) {
  cudaFree(device->particles);
  delete device;
}
