#pragma once

#include <deque>
#include <optional>

#include "base/time.h"
#include "infer/network.h"

namespace facekit {

/// A vector of unit length that tells people apart over seconds. It never leaves the tracker.
using Appearance = std::vector<float>;

/// Cosines between two views. Each is passed by a known share of strangers, which falls from one to the next.
struct LikenessBars {
  float unlike = 0;
  float similar = 0;
  float alike = 0;
};

struct AppearanceModel {
  static constexpr const char* kKind = "appearance";
  explicit AppearanceModel(const Node& root);

  Network network;
  Size size;
  float span;  ///< the patch's side, in face heights
  float drop;  ///< how far its centre is below the face's, likewise
  Box middle;  ///< the part of the patch that sets its levels
  LikenessBars bars;
};

class AppearanceEncoder {
 public:
  AppearanceEncoder();
  Appearance encode(const ImageView& image, const Box& face);
  const LikenessBars& bars() const { return model_->bars; }

 private:
  std::shared_ptr<const AppearanceModel> model_;
  std::unique_ptr<Runner> runner_;
  Image patch_;
};

/// How alike different people look to one camera. Uniforms and infrared light make them more so than in
/// training.
class Strangers {
 public:
  /// Takes the likeness of two people who were in view together.
  void add(float likeness);
  /// Never lower than `trained`.
  LikenessBars bars(const LikenessBars& trained) const;

 private:
  float mean_ = 0;
  float count_ = 0;
};

/// How one track looked in its last few seconds of clear sight.
class AppearanceMemory {
 public:
  void add(Appearance view, Time time);
  /// The mean cosine with the views, of which the later count more. There must be one.
  float likeness(const Appearance& view) const;
  /// How like the earlier views each new one has been of late. Empty until there are two.
  std::optional<float> constancy() const { return constancy_; }
  bool empty() const { return views_.empty(); }

 private:
  std::deque<std::pair<Time, Appearance>> views_;
  std::optional<float> constancy_;
};

}  // namespace facekit
