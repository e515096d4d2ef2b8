#include "vision/classify/attribute_model.h"

#include <algorithm>

namespace facekit {

Head::Head(const Node& settings, const Descriptors& descriptors)
    : Labelling(read(settings)),
      classify(read_classifier(settings["classifier"], {descriptors, groups.size(), edges, groups})) {}

AttributeModel::AttributeModel(const Node& root) {
  for (const Node& settings : root["descriptors"].items(1, 64)) {
    descriptors.push_back(std::make_shared<const Descriptor>(settings));
  }
  if (root.has("visible")) {
    visible = read_classifier(root["visible"], {descriptors, 2, {}});
  }
  for (const Node& settings : root["heads"].items(0, 256)) {
    heads.emplace_back(settings, descriptors);
    if (std::ranges::count(heads, heads.back().name, &Head::name) > 1) {
      settings["name"].reject("is used twice");
    }
  }
}

}  // namespace facekit
