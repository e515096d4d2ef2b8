#pragma once

#include "vision/features/descriptor.h"

// One function for each descriptor, in the file of its name. docs/methods.md defines them.
namespace facekit::recipes {

Recipe embedding(const Node& settings);
Recipe traits(const Node& settings);  ///< beside `embedding`
Recipe likeness(const Node& settings);
Recipe lbp(const Node& settings);
Recipe ulbp(const Node& settings);
Recipe ldp(const Node& settings);
Recipe ltp(const Node& settings);
Recipe eltp(const Node& settings);
Recipe gabor(const Node& settings);
Recipe lgbp(const Node& settings);
Recipe ulgbp(const Node& settings);
Recipe dct(const Node& settings);
Recipe haar_wavelet(const Node& settings);
Recipe haar_rect(const Node& settings);
Recipe pixels(const Node& settings);
Recipe onnx(const Node& settings);

/// Of the square chips, which run from brow to chin.
constexpr float kSquareSpan = 2.2F;

/// The number that follows `prefix` in the settings' variant, or `usual` if they have none.
int numbered_variant(const Node& settings, int least, int most, int usual, std::string_view prefix = {});

}  // namespace facekit::recipes
