// The classical methods' fast paths beside their plain references.
#include <benchmark/benchmark.h>

#include "support/blobs.h"
#include "support/references.h"
#include "support/scene.h"
#include "train/libsvm.h"
#include "vision/features/equalised.h"

namespace facekit::test {
namespace {

/// Many faces, so that neither a cache nor the branch predictor learns one.
template <class Describe>
void time_descriptor(const std::string& name, Size size, const Describe& describe) {
  benchmark::RegisterBenchmark(name.c_str(), [=](benchmark::State& state) {
    std::vector<Image> chips;
    chips.reserve(29);
    for (int person = 0; person < 29; ++person) {
      chips.push_back(Scene(size).place(person, Box::of(size).centre(), Box::of(size).height).image());
    }
    for (std::size_t i = 0; state.KeepRunning(); ++i) {
      benchmark::DoNotOptimize(describe(chips[i % chips.size()]));
    }
  });
}

void time_descriptors() {
  for (const auto& name : descriptor_names()) {
    const auto descriptor = named_descriptors(name)[0];
    time_descriptor("fast/" + name, descriptor->chip.size, descriptor->make_extractor());
  }
  for (const std::string name : kTextureDescriptors) {
    time_descriptor("plain/" + name, kTextureChip.size,
                    [=](const Image& chip) { return plain_descriptor(name, chip.planes[0]); });
  }
}

void time_machine(std::size_t classes, std::size_t dimensions) {
  const std::string name =
      "svm, " + std::to_string(classes) + " classes, " + std::to_string(dimensions) + " dimensions";
  const Problem problem = blobs(2000, classes, dimensions, 1.5F, 1);
  const auto libsvm = std::make_shared<Libsvm>(problem, usual_svm(problem, Kernel::kRadial));
  benchmark::RegisterBenchmark(("fast/" + name).c_str(), [=](benchmark::State& state) {
    const Svm machine(libsvm->builder().node(), dimensions, classes);
    while (state.KeepRunning()) {
      benchmark::DoNotOptimize(machine.decisions(problem.views[0][0]));
    }
  });
  benchmark::RegisterBenchmark(("plain/" + name).c_str(), [=](benchmark::State& state) {
    const auto nodes = Libsvm::nodes(problem.views[0][0]);
    std::vector<double> decisions(classes * classes);
    while (state.KeepRunning()) {
      svm_predict_values(&libsvm->model(), nodes.data(), decisions.data());
    }
  });
}

}  // namespace
}  // namespace facekit::test

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  facekit::test::time_descriptors();
  facekit::test::time_machine(2, 6);
  facekit::test::time_machine(5, 50);
  benchmark::RunSpecifiedBenchmarks();
}
