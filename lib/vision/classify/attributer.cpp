#include "vision/classify/attributer.h"

#include "base/model/store.h"
#include "base/stats.h"
#include "base/text.h"

namespace facekit {
namespace {

std::vector<const Head*> choose_heads(const AttributeModel& model, const AttributerSettings& settings) {
  if (model.heads.empty()) {
    throw model_error(settings.model,
                      Error("it is a descriptor alone; train an attribute on it, or import it with labels"));
  }
  const auto wanted = split(lowered(settings.attributes), ",");
  std::vector<std::string> names;
  std::vector<const Head*> heads;
  for (const Head& head : model.heads) {
    names.push_back(lowered(head.name));
    if (wanted.empty() || std::ranges::count(wanted, names.back()) > 0) {
      heads.push_back(&head);
    }
  }
  for (const auto& name : wanted) {
    if (std::ranges::count(names, name) == 0) {
      throw Error("the model " + in_quotes(settings.model) + " has no attribute " + in_quotes(name) +
                      "; it has " + joined(names),
                  Cause::kSettings);
    }
  }
  return heads;
}

}  // namespace

void Attributer::configure(const AttributerSettings& settings) {
  const std::string name = settings.model.empty() ? AttributerSettings().model : settings.model;
  auto model = model_ && settings.model == settings_.model ? model_ : load_model<AttributeModel>(name);
  auto heads = choose_heads(*model, settings);
  if (heads != heads_) {
    memories_ = {};
  }
  model_ = std::move(model);
  heads_ = std::move(heads);
  settings_ = settings;
}

bool Attributer::weigh(const Face& face, Memory& memory) const {
  std::vector<const Values*> inputs;
  for (const auto& descriptor : model_->descriptors) {
    const auto feature = std::ranges::find(face.features, descriptor->key, &Feature::key);
    if (feature == face.features.end()) {
      return false;
    }
    inputs.push_back(&(*feature)->values);
  }
  memory.look = face.look;
  memory.evidence.resize(heads_.size());
  memory.answers.clear();
  for (std::size_t i = 0; i < heads_.size(); ++i) {
    const Head& head = *heads_[i];
    const auto probabilities = head.classify(inputs);
    const Attribute latest = head.answer(probabilities);
    if (!head.live) {
      memory.evidence[i].add(probabilities, face.look->quality * face.look->quality);
    }
    Attribute& answer =
        memory.answers.emplace_back(head.live ? latest : head.answer(memory.evidence[i].probabilities()));
    answer.confirmed = answer.label == latest.label;
  }
  return true;
}

bool Attributer::classify(FrameFaces& frame) {
  const StageTimer timer(*frame.stats, Stats::kAttributesTime);
  memories_.forget_ended(frame);
  bool complete = true;
  for (Face& face : frame.faces) {
    Memory& memory = memories_[face];
    if (face.look && face.look != memory.look) {
      complete = weigh(face, memory) && complete;
    }
    for (const Attribute& answer : memory.answers) {
      std::erase_if(face.attributes, [&](const Attribute& earlier) { return earlier.name == answer.name; });
      if (answer.confidence >= settings_.min_confidence && (!answer.live || face.look)) {
        face.attributes.emplace_back(answer).confirmed = answer.confirmed && face.look;
      }
    }
  }
  return complete;
}

}  // namespace facekit
