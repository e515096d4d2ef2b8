#include "classify/gallery.h"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "classify/attribute_model.h"
#include "core/error.h"
#include "core/parallel.h"
#include "core/text.h"
#include "math/points.h"
#include "math/probability.h"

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

/// The similarity of a face to a person's nearest one, which is 1 for equal vectors: histogram
/// intersection for bytes, and the cosine for floats.
std::function<float(const Person&)> likeness_to(const Values& face) {
  const auto best_of = [](auto similarity) {
    return [similarity](const Person& person) {
      return std::transform_reduce(person.faces.begin(), person.faces.end(), -1.F, std::ranges::max,
                                   similarity);
    };
  };
  if (const auto* first = std::get_if<Floats>(&face)) {
    return best_of([first, own = dot(*first, *first)](const Values& other) {
      const auto& second = std::get<Floats>(other);
      return dot(*first, second) / (std::sqrt(own * dot(second, second)) + 1e-20F);
    });
  }
  const auto& first = std::get<Bytes>(face);
  const auto sum = static_cast<float>(1 + 2 * std::accumulate(first.begin(), first.end(), 0));
  return best_of([&first, sum](const Values& other) {
    return 1 - static_cast<float>(city_block(first, std::get<Bytes>(other))) / sum;
  });
}

/// A few faces of each visitor against a few of the people, so the time is linear in both.
Impostors measure(const std::vector<Person>& visitors, const std::vector<Person>& people) {
  constexpr std::size_t kFew = 10;
  std::vector<Floats> scores(visitors.size());
  std::vector<double> pairs(visitors.size());
  parallel_for(visitors.size(), [&](std::size_t v, std::size_t) {
    std::vector<std::function<float(const Person&)>> likenesses;
    std::ranges::transform(std::span(visitors[v].faces).first(std::min(kFew, visitors[v].faces.size())),
                           std::back_inserter(likenesses), likeness_to);
    for (std::size_t step = 1; step <= std::min(kFew, people.size()); ++step) {
      if (const Person& other = people[(v + step) % people.size()]; &other != &visitors[v]) {
        pairs[v] += &visitors == &people ? 0.5 : 1;
        for (const auto& likeness : likenesses) {
          scores[v].push_back(likeness(other));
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

std::vector<Person> read_people(const Node& classifier, const Descriptor& descriptor, std::size_t count) {
  std::vector<Person> people;
  for (const Node& faces : classifier["people"].items(count, count)) {
    for (Person& person = people.emplace_back(); const Node& face : faces.items()) {
      const auto bytes = descriptor.bytes ? face.signed_bytes(descriptor.length) : std::vector<std::int8_t>();
      person.faces.push_back(descriptor.bytes ? Values(Bytes(bytes.begin(), bytes.end()))
                                              : face.floats(descriptor.length));
    }
  }
  return people;
}

Draft draft_of(const Values& face) {
  const auto* bytes = std::get_if<Bytes>(&face);
  return bytes != nullptr ? Draft(std::vector<std::int8_t>(bytes->begin(), bytes->end()))
                          : Draft(std::get<Floats>(face));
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
  gallery.people_ = read_people(classifier, *gallery.descriptor_, names.size() - 1);
  for (std::size_t i = 0; i < gallery.people_.size(); ++i) {
    gallery.people_[i].name = names[i];
  }
  gallery.false_accept_rate = classifier["false_accept_rate"].number(0, 1);
  const auto figures = classifier["strangers"].floats(3);
  gallery.strangers_ = {figures[0], figures[1], figures[2]};
  return gallery;
}

void Gallery::put(Person person) {
  if (lowered(person.name) == kUnknown) {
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

Draft Gallery::draft() const {
  std::vector<std::string> labels;
  std::vector<Draft> people;
  for (const Person& person : people_) {
    labels.push_back(person.name);
    std::vector<Draft> faces;
    std::ranges::transform(person.faces, std::back_inserter(faces), draft_of);
    people.push_back(Draft::list(std::move(faces)));
  }
  labels.emplace_back(kUnknown);
  const Impostors others = impostors();
  const auto rate = static_cast<float>(false_accept_rate);
  const double z = extreme_quantile(rate / static_cast<double>(std::max<std::size_t>(people_.size(), 1)));
  const auto figures = {strangers_.mean, strangers_.deviation, strangers_.pairs};
  Draft classifier = Draft::object({{"type", "gallery"},
                                    {"descriptor", 0},
                                    {"threshold", others.mean + z * others.deviation},
                                    {"softness", others.deviation / 3},
                                    {"false_accept_rate", rate},
                                    {"strangers", Floats(figures.begin(), figures.end())}});
  // The faces are moved, never copied: they may take a gigabyte.
  classifier.set("people", Draft::list(std::move(people)));
  std::vector heads{Labelling{"identity", false, labels}.draft()};
  heads[0].set("classifier", std::move(classifier));
  Draft model =
      Draft::object({{"kind", AttributeModel::kKind}, {"descriptors", Draft::list<Node>({settings_})}});
  model.set("heads", Draft::list(std::move(heads)));
  return model;
}

Classifier gallery_classifier(const Node& settings, const Job& job) {
  const std::size_t input = job.input(settings["descriptor"]);
  return [input, people = read_people(settings, *job.descriptors[input], job.classes - 1),
          threshold = settings["threshold"].number(),
          softness = settings["softness"].number(1e-9F)](Inputs inputs) {
    std::vector scores(people.size() + 1, threshold);
    std::ranges::transform(people, scores.begin(), likeness_to(*inputs[input]));
    return softmax(std::move(scores), 1 / softness);
  };
}

}  // namespace facekit
