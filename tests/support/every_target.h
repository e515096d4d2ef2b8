#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace facekit::test {

/// Runs `check` once with each instruction set that the vector kernels have on this processor.
template <class Check>
void for_every_target(const Check& check) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace facekit::test
