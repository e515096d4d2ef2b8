#pragma once

#include <functional>

#include "base/detection.h"
#include "base/image/image.h"
#include "base/math/matrix.h"
#include "base/model/builder.h"

namespace facekit {

/// Windows of one picture, each with what the tables so far make of it.
struct WindowSums {
  /// Keeps those whose sum reaches `threshold`.
  void prune(float threshold);

  std::vector<std::uint32_t> places;  ///< y * the picture's width + x, of the top left corner; both are even
  std::vector<float> sums;
};

/// Gives each window of a picture a small whole number, its code, for each of many features.
class WindowCoder {
 public:
  static constexpr std::size_t kMostCodes = 512;

  virtual ~WindowCoder() = default;
  virtual void read(const Plane& picture) = 0;
  /// Adds to each window's sum the entry of `table` at its code.
  virtual void add(std::size_t feature, const float* table, WindowSums& windows) const = 0;
  /// A row for each feature, and a column for each place.
  Matrix codes(std::span<const std::size_t> features, const std::vector<std::uint32_t>& places) const;
};

/// A boosted cascade of lookup tables, which slides a window over a pyramid of the picture.
class Cascade {
 public:
  /// An object's box is its window shrunk by this.
  static constexpr float kWindowMargin = 1.15F;

  /// A window goes on while its running sum, after the stage's tables, reaches the threshold.
  struct Stage {
    std::vector<std::size_t> features;
    std::vector<float> tables;  ///< `codes()` entries for each feature
    float threshold = 0;
  };

  /// A window that passed every stage.
  struct Hit {
    Box box;
    float margin = 0;
  };

  virtual ~Cascade() = default;
  virtual NodeBuilder builder() const;
  virtual std::unique_ptr<WindowCoder> make_coder() const = 0;
  virtual std::size_t features() const = 0;
  virtual std::size_t codes() const = 0;

  float least_height() const { return static_cast<float>(window.height) / kWindowMargin; }

  /// Calls `visit` for windows two pixels apart. `first` is the window's top left pixel in its level.
  using Visit = std::function<void(const Hit& hit, const std::uint8_t* first, std::size_t stride)>;
  void scan(const Plane& grey, float least, float most, const Visit& visit) const;
  /// Merges the hits on each object, and scores it by their number and margins. Best first.
  std::vector<Detection> detect(const Plane& grey, float least, float most) const;

  Size window;
  std::vector<Stage> stages;
  int overhang = 0;  ///< how many pixels a window may reach past the edge of its level
  /// Large windows are few, and so seldom false: a hit counts by its size in least heights, up to this many.
  float size_credit = 1;
  float half_strength = 1;  ///< what scores 0.5

 protected:
  explicit Cascade(Size size) : window(size) {}
  void read_stages(const Node& root, std::size_t feature_count, std::size_t code_count);
  /// Has the last word on the windows that passed every stage, whose sums are now their margins.
  virtual void decide(const WindowCoder& /*coder*/, WindowSums& /*windows*/) const {}

 private:
  void scan_level(const Plane& level, const Affine& to_picture, WindowCoder& coder, const Visit& visit) const;
};

}  // namespace facekit
