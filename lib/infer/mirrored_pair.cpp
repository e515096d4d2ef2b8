#include "infer/mirrored_pair.h"

#include "base/image/resample.h"
#include "base/image/tone.h"

namespace facekit {

MirroredPair::Outputs MirroredPair::run(const Image& patch) {
  pair_[0] = patch;
  normalise(pair_[0]);
  pair_[1] = pair_[0];
  mirror(pair_[1]);
  const auto outputs = runner_->run(pair_);
  return {outputs.first(outputs.size() / 2), outputs.last(outputs.size() / 2)};
}

}  // namespace facekit
