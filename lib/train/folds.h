#pragma once

#include "base/math/matrix.h"

namespace facekit {

struct Fold {
  Rows train;
  Rows test;
};

/// Deals `rows` into up to `count` folds with like shares of each label. Rows of one group stay
/// together; with no `groups`, each row is its own. Folds that would be empty are left out, and
/// there are none if the rows cannot be split.
std::vector<Fold> make_folds(const Rows& rows, const std::vector<int>& labels, const std::vector<int>& groups,
                             std::size_t count, std::uint32_t seed);

/// At most `most` of the rows below `count`, at random, in rising order.
Rows sample_rows(std::size_t count, std::size_t most, std::uint32_t seed);

}  // namespace facekit
