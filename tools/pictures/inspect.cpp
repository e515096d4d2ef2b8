#include "base/model/container.h"
#include "base/model/store.h"
#include "base/text.h"
#include "tools/pictures/commands.h"
#include "train/choices.h"
#include "train/verifier_training.h"
#include "vision/cascade/mct.h"
#include "vision/detect/haar_svm.h"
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

void list_choices(const Node& classifier, const Names& names) {
  for (const auto& line :
       classifier.has("learnt") ? choices_of(classifier, names) : std::vector<std::string>()) {
    print("  " + line + "\n");
  }
}

void describe_cascade(const Cascade& cascade) {
  field("window", std::to_string(cascade.window.width) + "x" + std::to_string(cascade.window.height));
  for (const auto& stage : cascade.stages) {
    field("stage", std::to_string(stage.features.size()) + " tables");
  }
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
    const Node classifier = settings[i]["classifier"];
    list_choices(classifier, names_for(classifier, head.labels, model.descriptors));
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
    describe_cascade(*load_model<MctModel>(model));
  } else if (kind == HaarSvmModel::kKind) {
    const auto cascade = load_model<HaarSvmModel>(model);
    describe_cascade(*cascade);
    field("machine", "on " + std::to_string(cascade->inputs().size()) + " of their features");
    list_choices(NodeBuilder::object({{"learnt", root["machine"]}}).node(), {});
  } else if (kind == VerifierModel::kKind) {
    field("eigenfaces", std::to_string(load_model<VerifierModel>(model)->space.faces.rows));
    field("classifier", root["type"].text());
    list_choices(root, verifier_names());
  } else {
    describe_attributes(*load_model<AttributeModel>(model), root);
  }
  for (const auto& key : root.has("provenance") ? root["provenance"].keys() : std::vector<std::string>()) {
    field(key, root["provenance"][key].text());
  }
  return 0;
}

}  // namespace facekit::cli
