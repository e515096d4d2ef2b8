#include "vision/features/projection.h"

#include <algorithm>

#include "base/math/points.h"
#include "infer/products.h"

namespace facekit {

std::vector<float> as_floats(const Values& values) {
  return std::visit([](const auto& source) { return std::vector<float>(source.begin(), source.end()); },
                    values);
}

Projection::Projection(const Node& settings, const Recipe& descriptor) {
  const bool projects = settings.has("directions");
  for (const Node& index : settings.has("chosen") ? settings["chosen"].items() : std::vector<Node>()) {
    chosen_.push_back(index.integer(0, static_cast<int>(descriptor.length) - 1));
  }
  const std::size_t kept = chosen_.empty() ? descriptor.length : chosen_.size();
  const std::size_t count = projects ? settings["scales"].count() : kept;
  if (count == 0) {
    settings.reject("has no directions");
  }
  scales_ = settings["scales"].floats(count);
  offsets_ = settings["offsets"].floats(count);
  if (projects && descriptor.bytes) {
    byte_directions_ = settings["directions"].signed_bytes(count * descriptor.length);
  } else if (projects) {
    directions_ = {count, descriptor.length, settings["directions"].floats(count * descriptor.length)};
  }
}

std::vector<float> Projection::operator()(const Values& values) const {
  std::vector<float> view(length());
  if (!byte_directions_.empty()) {
    const auto& bytes = std::get<std::vector<std::uint8_t>>(values);
    std::vector<double> sums(length());
    add_products({bytes.data(), 1, bytes.size()}, {byte_directions_.data(), length(), bytes.size()}, sums);
    std::ranges::copy(sums, view.begin());
  } else if (directions_.rows > 0) {
    for (std::size_t i = 0; i < view.size(); ++i) {
      view[i] = dot(directions_[i], std::get<std::vector<float>>(values));
    }
  } else {
    view = chosen_.empty() ? as_floats(values) : pick(as_floats(values), chosen_);
  }
  for (std::size_t i = 0; i < view.size(); ++i) {
    view[i] = view[i] * scales_[i] + offsets_[i];
  }
  return view;
}

}  // namespace facekit
