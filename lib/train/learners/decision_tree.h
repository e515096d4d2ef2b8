#pragma once

#include "train/problem.h"

namespace facekit {

/// C4.5 (Quinlan 1993) on numbers: splits by gain ratio, then prunes by a pessimistic error. Gives the
/// settings of a DecisionTree for the problem's one view.
NodeBuilder grow_decision_tree(const Problem& problem);

}  // namespace facekit
