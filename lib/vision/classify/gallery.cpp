#include "vision/classify/gallery.h"

#include <algorithm>
#include <numeric>

#include "base/math/points.h"
#include "base/math/probability.h"

namespace facekit {
namespace {

using Bytes = std::vector<std::uint8_t>;
using Floats = std::vector<float>;

}  // namespace

std::vector<EnrolledFaces> read_enrolled(const Node& classifier, const Descriptor& descriptor,
                                         std::size_t people) {
  std::vector<EnrolledFaces> all;
  for (const Node& faces : classifier["people"].items(people, people)) {
    EnrolledFaces& person = all.emplace_back();
    for (const Node& face : faces.items()) {
      if (descriptor.bytes) {
        const auto bytes = face.signed_bytes(descriptor.length);
        person.emplace_back(Bytes(bytes.begin(), bytes.end()));
      } else {
        person.emplace_back(face.floats(descriptor.length));
      }
    }
  }
  return all;
}

EnrolledFaces references_of(EnrolledFaces faces, const Descriptor& descriptor) {
  if (!descriptor.strangers) {
    return faces;
  }
  Floats sum(descriptor.length);
  float mean_length = 0;
  for (const Values& face : faces) {
    const auto& values = std::get<Floats>(face);
    std::ranges::transform(sum, values, sum.begin(), std::plus());
    mean_length += std::sqrt(dot(values, values)) / static_cast<float>(faces.size());
  }
  const float gain = mean_length / (std::sqrt(dot(sum, sum)) + 1e-20F);
  std::ranges::for_each(sum, [&](float& value) { value *= gain; });
  return {std::move(sum)};
}

std::function<float(const EnrolledFaces&)> likeness_to(const Values& face, const Descriptor& descriptor) {
  const auto best_of = [](auto similarity) {
    return [similarity](const EnrolledFaces& person) {
      return std::transform_reduce(person.begin(), person.end(), -1.F, std::ranges::max, similarity);
    };
  };
  if (descriptor.strangers) {
    return best_of(
        [&face](const Values& other) { return dot(std::get<Floats>(face), std::get<Floats>(other)); });
  }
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

Classifier gallery_classifier(const Node& settings, const Job& job) {
  const std::size_t input = job.input(settings["descriptor"]);
  const auto descriptor = job.descriptors[input];
  auto people = read_enrolled(settings, *descriptor, job.classes - 1);
  for (EnrolledFaces& person : people) {
    person = references_of(std::move(person), *descriptor);
  }
  return [input, descriptor, people = std::move(people), threshold = settings["threshold"].number(),
          softness = settings["softness"].number(1e-9F)](Inputs inputs) {
    std::vector scores(people.size() + 1, threshold);
    std::ranges::transform(people, scores.begin(), likeness_to(*inputs[input], *descriptor));
    return softmax(std::move(scores), 1 / softness);
  };
}

}  // namespace facekit
