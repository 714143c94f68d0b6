// Every step beside the CPU, checked and timed, and then the picture in colour.
#include <fmt/format.h>

#include <memory>
#include <numeric>

#include "colour.hpp"
#include "common/grid.hpp"
#include "divergence.hpp"
#include "host_memory.hpp"
#include "picture_file.hpp"
#include "reference.hpp"
#include "steps.hpp"
#include "tools/harness/arrays.hpp"
#include "tools/harness/lesson.hpp"

namespace {

struct Job {
  View view;
  std::vector<unsigned> reference;
  std::uint64_t iterations;  // the sum of the counts

  [[nodiscard]] lab::Verdict check(const unsigned* counts) const {
    return lab::compare(counts, reference.size(), [&](std::size_t i) { return reference[i]; });
  }
};

double peak_fp32_instructions_per_second() {
  const int capability = 10 * lab::device_attribute(cudaDevAttrComputeCapabilityMajor) +
                         lab::device_attribute(cudaDevAttrComputeCapabilityMinor);
  const int lanes = capability <= 80 ? 64 : 128;  // no attribute gives this
  return 1e3 * lab::device_attribute(cudaDevAttrClockRate) * lanes *
         lab::device_attribute(cudaDevAttrMultiProcessorCount);
}

template <auto count>
void measure_on_device(lab::Lesson& lesson, const lab::Step& step, const Job& job) {
  const auto counts = lab::device_array<unsigned>(job.view.pixels());
  lab::Row& row =
      lesson.measure(step, {.prepare = [&] { lab::poison(counts.get(), job.view.pixels()); },
                            .run = [&] { count(job.view, counts.get()); },
                            .check = [&] { return job.check(counts.get()); },
                            .against = {"cpu"}});
  if (!row.timing || row.timing->ms <= 0 || job.view.needs_double) return;
  // Only z^2 + c's four instructions are useful: not the tests, nor the steps past the escape.
  const double instructions = 4 * static_cast<double>(job.iterations);
  row.share_of_peak = instructions / peak_fp32_instructions_per_second() / (row.timing->ms / 1e3);
}

void measure_on_cpu(lab::Lesson& lesson, const lab::Step& step, const Job& job) {
  std::vector<unsigned> counts(job.view.pixels(), ~0U);
  lesson.measure(step, {.run = [&] { count_on_cpu(job.view, counts.data()); },
                        .check = [&] { return job.check(counts.data()); },
                        .clock = lab::wall_ms,
                        .against = {"cpu"}});
}

struct Step : lab::Step {
  void (*measure)(lab::Lesson&, const lab::Step&, const Job&);
};

const Step steps[] = {
    {{"block-per-pixel", "the textbook launch: blocks of one thread", lab::Role::step,
      lab::default_size(max_pixels, 1 << 26)},
     measure_on_device<run_block_per_pixel>},
    {{"tiles", "a thread for each pixel, in compact patches"}, measure_on_device<run_tiles>},
    {{"unrolled", "test for escape once in a burst of steps"}, measure_on_device<run_unrolled>},
    {{"cpu", "vector instructions on all the host's cores", lab::Role::baseline}, measure_on_cpu},
};

void measure_steps(lab::Lesson& lesson, const View& view) {
  Job job{view, expected_counts(view), 0};
  job.iterations = std::accumulate(job.reference.begin(), job.reference.end(), std::uint64_t{0});
  for (const Step& step : steps) {
    if (lesson.begin(step)) step.measure(lesson, step, job);
  }

  const double strips = idle_share(view, job.reference, 32);
  const double patches = idle_share(view, job.reference, 8);
  lesson.add_field({"iterations", job.iterations});
  lesson.add_field({"idle_in_strips", strips});
  lesson.add_field({"idle_in_patches", patches});
  lesson.remark(
      fmt::format("Divergence idles {:.0f}% of the lanes in 32 x 1 warps, and {:.0f}% in 8 x 4.",
                  100 * strips, 100 * patches));
}

// Colours the picture and checks a sample of it. Saves it unless that is wrong.
lab::Verdict draw(lab::Lesson& lesson, const View& view, const Style& style, PictureFile& file) {
  const std::unique_ptr<unsigned char, decltype(&std::free)> rgb(
      static_cast<unsigned char*>(allocate_and_touch(3 * view.pixels())), std::free);
  if (!rgb) throw std::bad_alloc();
  lesson.time_once("colouring", [&] { colour(view, style, rgb.get()); });
  lab::Verdict verdict = check_picture(view, style, rgb.get(), lesson.seed);
  if (verdict.outcome == lab::Outcome::wrong) return verdict;

  std::string output;
  lesson.time_once("png", [&] { output = file.write(view, rgb.get()); });
  const std::string precision = view.needs_double ? "double" : "float";
  lesson.add_field({"precision", precision});
  lesson.add_field({"output", output});
  lesson.remark("Wrote " + output + ", drawn in " + precision + ".");
  return verdict;
}

void run(lab::Lesson& lesson) {
  ViewOptions chosen{.width = lab::default_size(3840, 960), .height = lab::default_size(2160, 540)};
  std::string palette = "dusk";
  std::string output;
  lab::Options& options = lesson.options;
  options.count("--width", chosen.width, 1, max_side, "in pixels");
  options.count("--height", chosen.height, 1, max_side, "in pixels; 2^28 in all at most");
  options.text("--c", chosen.c, "the constant, as RE,IM");
  options.text("--center", chosen.center, "the middle of the picture, as RE,IM");
  options.real("--zoom", chosen.zoom, 0.01, 1e300, "at 1, the shorter side spans 3");
  options.count("--max-iter", chosen.max_iterations, 1, 1'000'000, "raise it as you zoom in");
  options.choice("--palette", palette, palette_names(), "the colours");
  options.count("--samples", chosen.samples, 1, max_samples,
                "anti-aliasing: points each way in a pixel");
  options.text("--output", output,
               "only draw the picture, into this PNG file; - for standard output. With --step, "
               "--repeats or /dev/null the steps run too (if not given: they run, and the file is "
               "julia.png, or julia-2.png and so on where that is another picture)");
  lesson.parse(steps);
  const View view = view_for(chosen);
  PictureFile file(options.given("--output") ? std::optional(output) : std::nullopt);
  if (file.is_standard_output()) lesson.report_to_standard_error();
  // On the host: two arrays of counts; later the picture, and two copies while it is packed.
  lesson.start({view.pixels(), "pixels", view.pixels() * sizeof(unsigned), view.pixels() * 10});

  const bool only_picture = options.given("--output") && output != "/dev/null" &&
                            !options.given("--step") && !options.given("--repeats");
  if (!only_picture) measure_steps(lesson, view);
  const Style style{palette_named(palette), static_cast<unsigned>(chosen.samples)};
  lab::Verdict verdict;
  lesson.time_once("picture", [&] { verdict = draw(lesson, view, style, file); });
  if (only_picture || verdict.outcome == lab::Outcome::wrong) {
    lesson.record({"picture", "smooth colours, from the loop of `unrolled`"}, verdict);
  }
}

}  // namespace

int main(int argc, char** argv) {
  return lab::run_lesson("05-julia",
                         "Two-dimensional grids, divergence, and arithmetic as the limit.", argc,
                         argv, run);
}
