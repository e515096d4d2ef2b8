// One support vector machine over all views side by side.
#include "train/learners.h"
#include "train/libsvm.h"

namespace facekit::learners {
namespace {

template <Kernel kKernel, bool kRegression>
NodeBuilder train_svm(const Problem& problem) {
  const Problem all = problem.joined();
  return Libsvm(all, tuned_svm(all, kKernel, kRegression)).builder();
}

}  // namespace

const Learner kSvm{"svm", train_svm<Kernel::kRadial, false>, "C sigma"};
const Learner kSvmLinear{"svm-linear", train_svm<Kernel::kLinear, false>, "C"};
const Learner kSvr{"svr", train_svm<Kernel::kRadial, true>, "C sigma", Reducer::kLda, Target::kNumbers};

}  // namespace facekit::learners
