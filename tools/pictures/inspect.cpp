#include "base/model/container.h"
#include "base/model/store.h"
#include "base/text.h"
#include "tools/pictures/commands.h"
#include "vision/detect/mct.h"
#include "vision/detect/network_detector.h"
#include "vision/detect/verifier.h"

namespace facekit::cli {
namespace {

void field(const std::string& name, const std::string& value) { print(name + ": " + value + "\n"); }

std::string size_of(const Network& network) {
  std::size_t weights = 0;
  for (const Layer& layer : network.layers()) {
    weights += layer.weights.size();
  }
  return std::to_string(network.layers().size()) + " int8 layers, " + std::to_string(weights) + " weights";
}

void describe_attributes(const AttributeModel& model, const Node& root) {
  for (const auto& descriptor : model.descriptors) {
    field("descriptor " + descriptor->name, std::to_string(descriptor->length) + " values from a chip of " +
                                                std::to_string(descriptor->chip.size.width) + "x" +
                                                std::to_string(descriptor->chip.size.height));
  }
  const auto settings = root["heads"].items(0);
  for (std::size_t i = 0; i < settings.size(); ++i) {
    const Head& head = model.heads[i];
    field("attribute " + head.name, joined(head.labels) + (head.edges.empty() ? "" : ", and a value") + " (" +
                                        settings[i]["classifier"]["type"].text() +
                                        (head.live ? ", live)" : ")"));
  }
}

}  // namespace

int inspect(const std::string& model) {
  const Node root = read_model(model);
  const std::string kind = root["kind"].text();
  field("kind", kind);
  field("format version", std::to_string(kModelVersion));
  if (kind == DetectorModel::kKind) {
    const auto detector = load_model<DetectorModel>(model);
    field("proposer", size_of(detector->proposer));
    field("refiner", size_of(detector->refiner));
  } else if (kind == LandmarkModel::kKind) {
    field("network", size_of(load_model<LandmarkModel>(model)->network));
  } else if (kind == AppearanceModel::kKind) {
    field("network", size_of(load_model<AppearanceModel>(model)->network));
  } else if (kind == MctModel::kKind) {
    const auto cascade = load_model<MctModel>(model);
    field("window", std::to_string(cascade->window.width) + "x" + std::to_string(cascade->window.height));
    for (const auto& stage : cascade->stages) {
      field("stage", std::to_string(stage.positions.size()) + " tables");
    }
  } else if (kind == VerifierModel::kKind) {
    field("eigenfaces", std::to_string(load_model<VerifierModel>(model)->space.faces.rows));
    field("classifier", root["type"].text());
  } else {
    describe_attributes(*load_model<AttributeModel>(model), root);
  }
  for (const auto& key : root.has("provenance") ? root["provenance"].keys() : std::vector<std::string>()) {
    field(key, root["provenance"][key].text());
  }
  return 0;
}

}  // namespace facekit::cli
