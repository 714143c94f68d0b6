#include <memory>
#include <stdexcept>

#include "runner.hpp"
#include "steps/1_one_shot.h"
#include "steps/2_handle.h"
#include "steps/3_resident.h"
#include "steps/4_fused.h"

namespace {

void throw_if_failed(vecops_status status) {
  if (status != VECOPS_OK) throw std::runtime_error(vecops_last_error());
}

std::shared_ptr<vecops_handle> create_handle() {
  vecops_handle* handle = nullptr;
  throw_if_failed(vecops_create(&handle));
  return {handle, vecops_destroy};
}

std::shared_ptr<vecops_array> create_array(vecops_handle* handle, std::size_t n) {
  vecops_array* array = nullptr;
  throw_if_failed(vecops_array_create(handle, n, &array));
  return {array, vecops_array_destroy};
}

Runner on_device_arrays(decltype(run_resident)* step, Job& job) {
  const std::size_t n = job.x.size();
  const auto handle = create_handle();
  const auto x = create_array(handle.get(), n);
  const auto y = create_array(handle.get(), n);
  throw_if_failed(vecops_array_upload(x.get(), n, job.x.data()));
  return {
      .run = [=, &job] { throw_if_failed(step(job.a, x.get(), y.get(), &job.dot)); },
      .upload = [=, &job] { throw_if_failed(vecops_array_upload(y.get(), n, job.y.data())); },
      .download = [=, &job] { throw_if_failed(vecops_array_download(y.get(), n, job.y.data())); }};
}

}  // namespace

Runner one_shot_runner(Job& job) {
  return {[&job] {
    throw_if_failed(run_one_shot(job.x.size(), job.a, job.x.data(), job.y.data(), &job.dot));
  }};
}

Runner handle_runner(Job& job) {
  return {[&job, handle = create_handle()] {
    throw_if_failed(
        run_with_handle(handle.get(), job.x.size(), job.a, job.x.data(), job.y.data(), &job.dot));
  }};
}

Runner resident_runner(Job& job) { return on_device_arrays(run_resident, job); }

Runner fused_runner(Job& job) { return on_device_arrays(run_fused, job); }
