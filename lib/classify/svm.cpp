// One support vector machine over all views side by side.
#include "classify/learners.h"
#include "classify/libsvm.h"

namespace facekit::learners {
namespace {

template <Kernel kKernel, bool kRegression>
Draft train_svm(const Problem& problem) {
  const Problem all = problem.joined();
  return Libsvm(all, tuned_svm(all, kKernel, kRegression)).draft();
}

Scorer read_classes(const Node& settings, const Shape& shape) {
  return [machine = Machine(settings, shape.length(), shape.classes)](const Views& views) {
    return machine.scores(joined(views));
  };
}

Scorer read_regression(const Node& settings, const Shape& shape) {
  return [machine = Machine(settings, shape.length(), 0)](const Views& views) {
    return machine.decisions(joined(views));
  };
}

}  // namespace

const Learner kSvm{"svm", train_svm<Kernel::kRadial, false>, read_classes};
const Learner kSvmLinear{"svm-linear", train_svm<Kernel::kLinear, false>, read_classes};
const Learner kSvr{"svr", train_svm<Kernel::kRadial, true>, read_regression, Reducer::kLda, Target::kNumbers};

}  // namespace facekit::learners
