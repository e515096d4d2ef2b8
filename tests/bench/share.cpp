// Feeds a pipeline's frames through some elements, one at a time, and prints the frames, the CPU
// milliseconds that a frame takes in the pipeline and in the elements, and those of the elements'
// start and first frame. Both share every moment, so a busy machine leaves their ratio alone.
// Usage: bench-share PIPELINE ELEMENTS
#include <iostream>

#include "support/harness.h"

namespace {

double milliseconds(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return 1e3 * static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_nsec);
}

void measure(const std::string& source, const std::string& elements) {
  using namespace facekit::test;
  const Still first(source + " ! identity eos-after=2");
  Pipeline pipeline(source + " ! fakesink name=sink enable-last-sample=false");
  const double before = milliseconds(CLOCK_THREAD_CPUTIME_ID);
  const Harness harness(elements, first.caps);
  double start_up = milliseconds(CLOCK_THREAD_CPUTIME_ID) - before;
  double inside = 0;
  double outside = 0;
  double left = 0;
  int frames = 0;
  pipeline.watch("sink", [&](GstBuffer* buffer) {
    const double entered = milliseconds(CLOCK_THREAD_CPUTIME_ID);
    outside += frames > 0 ? entered - left : 0;
    harness.push(Buffer(gst_buffer_ref(buffer)));
    left = milliseconds(CLOCK_THREAD_CPUTIME_ID);
    (frames++ > 0 ? inside : start_up) += left - entered;
  });
  pipeline.run();
  std::cout << frames << ' ' << outside / (frames - 1) << ' ' << inside / (frames - 1) << ' ' << start_up
            << harness.error() << '\n';
}

}  // namespace

int main(int argc, char** argv) try {
  gst_init(nullptr, nullptr);
  measure(argc > 2 ? argv[1] : "", argc > 2 ? argv[2] : "");
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
