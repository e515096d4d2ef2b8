#include "infer/patch_runner.h"

#include "base/parallel.h"

namespace facekit {

std::span<const std::vector<float>> PatchRunner::run(std::size_t count, const Cut& cut) {
  workers_.resize(frame_threads);
  outputs_.resize(std::max(outputs_.size(), count));
  const auto run_one = [&](std::size_t index, std::size_t worker) {
    auto& [patch, runner] = workers_[worker];
    if (!runner) {
      patch.resize(size_);
      runner = make_runner(network_, size_);
    }
    cut(index, patch);
    const auto outputs = runner->run_one(patch);
    outputs_[index].assign(outputs.begin(), outputs.end());
  };
  parallel_for(count, run_one, workers_.size());
  return std::span(outputs_).first(count);
}

}  // namespace facekit
