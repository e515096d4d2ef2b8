#pragma once

#include <functional>

#include "base/model/node.h"
#include "vision/align/chip.h"

namespace facekit {

/// Computes one descriptor from its chip. It has working memory, so it serves one thread at a time.
using Extractor = std::function<Values(const Image& chip)>;

/// The inner products of the vectors of different people's pictures.
struct StrangerScores {
  float mean = 0;
  float deviation = 0;
};

/// What one kind of descriptor makes of its settings.
struct Recipe {
  ChipSpec chip;
  std::size_t length = 0;
  bool bytes = false;  ///< it gives bytes, none above 127, and not floats
  std::function<Extractor()> make_extractor;
  bool pool = false;    ///< training chooses among its values, and does not project them
  bool costly = false;  ///< it is computed for a track's better views alone
  /// Of a descriptor that is made to tell people apart by inner products.
  std::optional<StrangerScores> strangers;
};

/// A way of turning a face into a vector. Immutable, and shared between threads.
struct Descriptor : Recipe {
  /// `source` is an entry of a model's `descriptors`.
  explicit Descriptor(const Node& source);
  /// One that only training uses, and no model holds.
  Descriptor(const std::string& title, Recipe recipe) : Recipe(std::move(recipe)), name(title), key(title) {}

  std::string name;
  std::string key;
};

using Descriptors = std::vector<std::shared_ptr<const Descriptor>>;

/// Whether its values are the pixels of its chip.
inline bool is_picture_like(const Descriptor& descriptor) { return descriptor.name.starts_with("pixels"); }

std::vector<std::string> descriptor_names();
/// From `name[:variant][@region]`. `embedding` and `traits` are the default model's networks, `likeness` is
/// that of its own model, and a path that ends in .fkm is the first descriptor of that model.
Node descriptor_settings(const std::string& text);
/// From names with commas between.
Descriptors named_descriptors(std::string_view names);

/// Appends those that are not there yet.
void merge(Descriptors& into, const Descriptors& more);
std::vector<ChipSpec> chips_of(const Descriptors& descriptors);

}  // namespace facekit
