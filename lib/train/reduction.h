#pragma once

#include "train/learners.h"
#include "train/pca.h"
#include "vision/features/descriptor.h"

namespace facekit {

/// The labels of all samples.
struct Labels {
  Problem problem;          ///< with no views
  std::vector<int> groups;  ///< samples of one group stay in one fold; may be empty
};

struct ReductionSettings {
  Reducer reducer = Reducer::kLda;
  std::size_t most_directions = 0;        ///< 0: 50 for LDA, 99 for PCA
  std::optional<std::size_t> components;  ///< these two are chosen unless they are given
  std::optional<std::size_t> directions;

  auto operator<=>(const ReductionSettings&) const = default;
};

/// One descriptor of all samples, and the views that can be made of it.
class Space {
 public:
  /// A view fitted to some of the samples.
  struct View {
    Subspace subspace;  ///< its coordinates are of all samples
    std::size_t components = 0;
    Rows chosen;             ///< of a pool's values
    float scale = 1;         ///< of a view with no projection
    bool principal = false;  ///< its directions are the principal components themselves
  };

  Space(std::shared_ptr<const Descriptor> descriptor, Vectors vectors, std::uint32_t seed)
      : descriptor_(std::move(descriptor)), vectors_(std::move(vectors)), seed_(seed) {}

  /// Call it, from one thread, before `fit`.
  void prepare(Reducer reducer);
  /// Chooses the sizes by 2-fold cross-validation within `train`.
  View fit(const Labels& labels, const Rows& train, const ReductionSettings& settings) const;
  Subspace principal(const Rows& train, std::size_t count) const {
    return principal_components(*gram_, train, count);
  }
  /// The settings of the one Projection that gives the view.
  NodeBuilder projection(const View& view) const;
  /// What there is to show of those: their sizes, and the directions only if they are pictures.
  NodeBuilder outline(const View& view) const;

 private:
  /// A pool gives the values that boosting chooses, and any other descriptor gives all.
  View unprojected(const Labels& labels, const Rows& train, std::size_t most) const;

  std::shared_ptr<const Descriptor> descriptor_;
  Vectors vectors_;
  std::uint32_t seed_;
  std::optional<Gram> gram_;
};

}  // namespace facekit
