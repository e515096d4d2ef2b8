#include "train/gallery.h"

#include <algorithm>
#include <numbers>
#include <numeric>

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
/// Of the default descriptor, between people in MTFL's training set.
constexpr Impostors kUnrelated{0.287, 0.023, 500};

/// A few faces of each visitor against a few of the people, so the time is linear in both.
Impostors measure(const std::vector<Person>& visitors, const std::vector<Person>& people) {
  constexpr std::size_t kFew = 10;
  std::vector<Floats> scores(visitors.size());
  std::vector<double> pairs(visitors.size());
  parallel_for(visitors.size(), [&](std::size_t v, std::size_t) {
    std::vector<std::function<float(const EnrolledFaces&)>> likenesses;
    std::ranges::transform(std::span(visitors[v].faces).first(std::min(kFew, visitors[v].faces.size())),
                           std::back_inserter(likenesses), likeness_to);
    for (std::size_t step = 1; step <= std::min(kFew, people.size()); ++step) {
      if (const Person& other = people[(v + step) % people.size()]; &other != &visitors[v]) {
        pairs[v] += &visitors == &people ? 0.5 : 1;
        for (const auto& likeness : likenesses) {
          scores[v].push_back(likeness(other.faces));
        }
      }
    }
  });
  Matrix all(0, 1);
  std::ranges::for_each(
      scores, [&](const Floats& part) { all.values.insert(all.values.end(), part.begin(), part.end()); });
  all.rows = all.values.size();
  return {all.mean()[0], std::sqrt(all.scatter()), std::reduce(pairs.begin(), pairs.end())};
}

/// By how many deviations the best of several matches exceeds its mean, with that chance (Gumbel's law).
double extreme_quantile(double chance) {
  return -std::sqrt(6.0) / std::numbers::pi * (std::numbers::egamma + std::log(-std::log1p(-chance)));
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
  const Impostors figures = measure(strangers, strangers);
  strangers_ = {static_cast<float>(figures.mean), static_cast<float>(figures.deviation), figures.pairs};
}

bool Gallery::measured() const {
  const auto count = static_cast<double>(people_.size());
  return count * (count - 1) / 2 + strangers_.pairs >= kEnoughPairs;
}

/// The stricter of the enrolled and the strangers, widened for the few pairs behind it.
Impostors Gallery::impostors() const {
  std::vector<Impostors> sources{measure(people_, people_), strangers_};
  std::erase_if(sources, [](const Impostors& source) { return source.pairs == 0; });
  const bool usual = descriptor_->name == "ulgbp";
  if (!measured() && !usual) {
    return {1, 1e-3, 0};  // too little is known of this descriptor, so nobody is named
  }
  Impostors result =
      sources.empty()
          ? Impostors{kUnrelated.mean + 2 * kUnrelated.deviation, kUnrelated.deviation, 1}
          : std::ranges::max(sources, {}, [](const Impostors& s) { return s.mean + 3 * s.deviation; });
  result.deviation =
      std::max(result.deviation, measured() ? 1e-3 : kUnrelated.deviation) * std::sqrt(1 + 1 / result.pairs);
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
  const double z = extreme_quantile(rate / static_cast<double>(std::max<std::size_t>(people_.size(), 1)));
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
