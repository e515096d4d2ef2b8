#include "vision/classify/attributer.h"

#include <cinttypes>
#include <cmath>
#include <utility>

#include "base/log.h"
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

void Attributer::forget_evidence() {
  for (auto& [id, memory] : memories_) {
    const bool named = std::ranges::count(memory.answers, kIdentity, &Attribute::name) > 0;
    memory = {};
    if (named) {
      memory.answers.push_back({kIdentity, kUnknownLabel, 1});
    }
  }
}

bool Attributer::outdated() const { return model_revision(settings_.model) != revision_; }

void Attributer::configure(const AttributerSettings& settings) {
  const std::string name = settings.model.empty() ? AttributerSettings().model : settings.model;
  const std::string revision = model_revision(settings.model);
  const bool same_name = model_ && settings.model == settings_.model;
  auto model = model_;
  if (!same_name || revision != revision_) {
    if (same_name) {
      revision_ = revision;
      withdrawn_ = true;
      forget_evidence();
    }
    model = load_model<AttributeModel>(name);
    FACEKIT_LOG("loaded the model '%s'", name.c_str());
    heads_ = choose_heads(*model, settings);
    withdrawn_ = false;
    forget_evidence();
  } else if (auto heads = choose_heads(*model, settings); heads != heads_) {
    heads_ = std::move(heads);
    forget_evidence();
  }
  model_ = std::move(model);
  revision_ = revision;
  settings_ = settings;
}

bool Attributer::weigh(const Face& face, Memory& memory) const {
  std::vector<const Values*> inputs;
  Features costly;
  for (const auto& descriptor : model_->descriptors) {
    const auto feature = std::ranges::find(face.features, descriptor->key, &Feature::key);
    if (feature == face.features.end()) {
      return false;
    }
    inputs.push_back(&(*feature)->values);
    if (descriptor->costly) {
      costly.push_back(*feature);
    }
  }
  memory.look = face.look;
  // A look that brings a new costly descriptor counts for more than those that repeat it.
  constexpr float kCostlyWeight = 5;
  const bool news = std::exchange(memory.costly, costly) != costly;
  const float seen = model_->visible ? model_->visible(inputs)[1] : 1;
  const float weight = std::pow(face.look->quality * seen, 2.F) * (news ? kCostlyWeight : 1);
  memory.seen = std::max(memory.seen, seen);
  memory.evidence.resize(heads_.size());
  memory.answers.clear();
  for (std::size_t i = 0; i < heads_.size(); ++i) {
    const Head& head = *heads_[i];
    if (withdrawn_ && head.name == kIdentity) {
      memory.answers.push_back({kIdentity, kUnknownLabel, 1});
      continue;
    }
    const auto probabilities = head.classify(inputs);
    const Attribute latest = head.answer(probabilities);
    if (!head.live) {
      memory.evidence[i].add(probabilities, weight);
    }
    Attribute& answer =
        memory.answers.emplace_back(head.live ? latest : head.answer(memory.evidence[i].probabilities()));
    // The back of a head says no more than a guess does.
    const float guess = std::min(answer.confidence, 1 / static_cast<float>(head.labels.size()));
    answer.confidence = std::lerp(guess, answer.confidence, head.live ? seen : memory.seen);
    answer.confirmed = answer.label == latest.label;
    FACEKIT_LOG("face %" PRIu64 ", %s: this look says %s (%.2f), and its track %s (%.2f)", face.id,
                head.name.c_str(), latest.label.c_str(), latest.confidence, answer.label.c_str(),
                answer.confidence);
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
