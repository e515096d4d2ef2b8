#include "train/gallery.h"

#include <algorithm>
#include <numbers>

#include "base/error.h"
#include "base/math/points.h"
#include "base/math/probability.h"
#include "base/parallel.h"
#include "base/text.h"
#include "vision/classify/attribute_model.h"

namespace facekit {
namespace {

using Bytes = std::vector<std::uint8_t>;
using Floats = std::vector<float>;
using Person = Gallery::Person;
using Impostors = Gallery::Impostors;

constexpr std::size_t kMostPeople = 4000;
constexpr double kEnoughPairs = 10;
/// A deviation is widened by this over the number of its pairs, since few often make it too small.
constexpr double kDoubt = 5;
/// Of `ulgbp`, between people in MTFL's training set, with a margin for those of one camera.
constexpr Impostors kUnrelated{0.287 + 2 * 0.023, 0.033};

/// A few faces of each person against a few of the others, so the time is linear in their number.
Impostors measure(const std::vector<Person>& people, const Descriptor& descriptor) {
  constexpr std::size_t kFew = 10;
  std::vector<Floats> scores(people.size());
  const std::size_t others = std::min(kFew, std::max<std::size_t>(people.size(), 1) - 1);
  parallel_for(people.size(), [&](std::size_t person, std::size_t) {
    const EnrolledFaces references = references_of(people[person].faces, descriptor);
    for (std::size_t step = 1; step <= others; ++step) {
      const EnrolledFaces& faces = people[(person + step) % people.size()].faces;
      for (const Values& face : std::span(faces).first(std::min(kFew, faces.size()))) {
        scores[person].push_back(likeness_to(face, descriptor)(references));
      }
    }
  });
  Matrix all(0, 1);
  std::ranges::for_each(
      scores, [&](const Floats& part) { all.values.insert(all.values.end(), part.begin(), part.end()); });
  all.rows = all.values.size();
  return {all.mean()[0], std::sqrt(all.scatter()), static_cast<double>(people.size() * others) / 2};
}

/// By how many deviations the best of several matches exceeds its mean, with that chance (Gumbel's law).
double extreme_quantile(double chance) {
  return -std::sqrt(6.0) / std::numbers::pi * (std::numbers::egamma + std::log(-std::log1p(-chance)));
}

/// The same for one match with a person's mean. The logistic law fits LFW's and All-Age-Faces' training sets.
double logistic_quantile(double chance) {
  return std::sqrt(3.0) / std::numbers::pi * std::log((1 - chance) / chance);
}

NodeBuilder builder_of(const Values& face) {
  const auto* bytes = std::get_if<Bytes>(&face);
  return bytes != nullptr ? NodeBuilder(std::vector<std::int8_t>(bytes->begin(), bytes->end()))
                          : NodeBuilder(std::get<Floats>(face));
}

}  // namespace

Gallery::Gallery(const Node& descriptor)
    : settings_(descriptor), descriptor_(std::make_shared<const Descriptor>(descriptor)) {}

Gallery Gallery::read(const Node& model) {
  const Node head = model["heads"].items(0).empty() ? model : model["heads"].items()[0];
  if (!head.has("classifier") || head["classifier"]["type"].text() != "gallery") {
    throw Error("it is a model, but not a gallery");
  }
  const Node classifier = head["classifier"];
  const auto names = head["labels"].texts();
  Gallery gallery(model["descriptors"].items()[0]);
  for (EnrolledFaces& faces : read_enrolled(classifier, *gallery.descriptor_, names.size() - 1)) {
    gallery.people_.push_back({names[gallery.people_.size()], std::move(faces)});
  }
  gallery.false_accept_rate = classifier["false_accept_rate"].number(0, 1);
  const auto figures = classifier["strangers"].floats(3);
  gallery.strangers_ = {figures[0], figures[1], figures[2]};
  return gallery;
}

void Gallery::put(Person person) {
  if (lowered(person.name) == kUnknownLabel) {
    throw Error("nobody can be enrolled as " + in_quotes(person.name) +
                ": it is the answer for everyone else");
  }
  std::erase_if(people_, [&](const Person& other) { return lowered(other.name) == lowered(person.name); });
  if (people_.size() == kMostPeople) {
    throw Error("a gallery holds at most " + std::to_string(kMostPeople) + " people");
  }
  const auto place = std::ranges::upper_bound(people_, person.name, {}, &Person::name);
  people_.insert(place, std::move(person));
}

void Gallery::remove(const std::string& name) {
  if (std::erase_if(people_, [&](const Person& person) { return lowered(person.name) == lowered(name); }) ==
      0) {
    throw Error("nobody named " + in_quotes(name) + " is enrolled");
  }
}

void Gallery::measure_strangers(const std::vector<Person>& strangers) {
  const Impostors figures = measure(strangers, *descriptor_);
  strangers_ = {static_cast<float>(figures.mean), static_cast<float>(figures.deviation), figures.pairs};
}

bool Gallery::measured() const {
  const auto count = static_cast<double>(people_.size());
  return std::max(count * (count - 1) / 2, strangers_.pairs) >= kEnoughPairs;
}

std::optional<Impostors> Gallery::usual_impostors() const {
  // A person's mean face is about half as long as each of their faces, so it doubles what all faces share.
  if (const auto& strangers = descriptor_->strangers) {
    return Impostors{2 * std::max(strangers->mean, 0.F), strangers->deviation};
  }
  return descriptor_->name == "ulgbp" ? std::optional(kUnrelated) : std::nullopt;
}

/// The stricter of the enrolled and the strangers, widened for the few pairs behind it. Very few pairs can
/// only raise the mean.
Impostors Gallery::impostors() const {
  std::vector<Impostors> sources{measure(people_, *descriptor_), strangers_};
  std::erase_if(sources, [](const Impostors& source) { return source.pairs == 0; });
  Impostors result = usual_impostors().value_or(Impostors{1, 1e-3});  // which names nobody
  if (measured()) {
    result = std::ranges::max(sources, {}, [](const Impostors& s) {
      return std::pair(s.pairs >= kEnoughPairs, s.mean + 3 * s.deviation);
    });
    result.deviation = std::max(result.deviation, 1e-3) * (1 + kDoubt / result.pairs);
  }
  for (const Impostors& source : sources) {
    result.mean = std::max(result.mean, source.mean);
  }
  return result;
}

NodeBuilder Gallery::builder() const {
  std::vector<std::string> labels;
  std::vector<NodeBuilder> people;
  for (const Person& person : people_) {
    labels.push_back(person.name);
    std::vector<NodeBuilder> faces;
    std::ranges::transform(person.faces, std::back_inserter(faces), builder_of);
    people.push_back(NodeBuilder::list(std::move(faces)));
  }
  labels.emplace_back(kUnknownLabel);
  const Impostors others = impostors();
  const auto rate = static_cast<float>(false_accept_rate);
  const double chance = rate / static_cast<double>(std::max<std::size_t>(people_.size(), 1));
  const double z = descriptor_->strangers ? logistic_quantile(chance) : extreme_quantile(chance);
  const auto figures = {strangers_.mean, strangers_.deviation, strangers_.pairs};
  NodeBuilder classifier = NodeBuilder::object({{"type", "gallery"},
                                                {"descriptor", 0},
                                                {"threshold", others.mean + z * others.deviation},
                                                {"softness", others.deviation / 3},
                                                {"false_accept_rate", rate},
                                                {"strangers", Floats(figures.begin(), figures.end())}});
  // The faces are moved, never copied: they may take a gigabyte.
  classifier.set("people", NodeBuilder::list(std::move(people)));
  std::vector heads{Labelling{kIdentity, false, labels}.builder()};
  heads[0].set("classifier", std::move(classifier));
  NodeBuilder model = NodeBuilder::object(
      {{"kind", AttributeModel::kKind}, {"descriptors", NodeBuilder::list<Node>({settings_})}});
  model.set("heads", NodeBuilder::list(std::move(heads)));
  return model;
}

}  // namespace facekit
