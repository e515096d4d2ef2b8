#include "train/likeness_training.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/math/points.h"
#include "base/parallel.h"
#include "train/algebra.h"
#include "train/conditions.h"
#include "train/lda.h"
#include "train/reduction.h"
#include "vision/features/likeness.h"
#include "vision/features/projection.h"

namespace facekit {
namespace {

constexpr std::size_t kLeastPeople = 10;
constexpr std::size_t kConditions = 4;  ///< of each picture, with its own
constexpr std::size_t kMostComponents = 1100;
constexpr std::size_t kLikenessLength = 256;

/// A row of `conditions` for each face.
std::vector<Values> textures_of(const Vectors& faces, std::size_t conditions, std::uint32_t seed) {
  const Recipe recipe = likeness_textures();
  std::vector<Values> all(faces.size() * conditions);
  parallel_for(faces.size(), [&](std::size_t face, std::size_t) {
    std::mt19937 random(seed + face);
    Plane roomy(kRoomyChip.size);
    std::ranges::copy(std::get<std::vector<std::uint8_t>>(*faces[face]), roomy.row(0));
    for (std::size_t i = 0; i < conditions; ++i) {
      all[face * conditions + i] = recipe.make_extractor()(
          i == 0 ? recut(roomy, recipe.chip) : recut_in_other_conditions(roomy, recipe.chip, random));
    }
  });
  return all;
}

/// The directions in which people differ most, relative to how the pictures of one person do. The strongest
/// are damped, since they are traits that many share.
Matrix personal_directions(const Problem& problem) {
  constexpr float kRidge = 0.02F;
  Spectrum within = spectrum(ClassStatistics(problem).within);
  const float floor = kRidge * mean_of(within.values);
  std::ranges::for_each(within.values, [&](float& variance) { variance += floor; });
  const Matrix whitener = whitening(within);
  const Matrix whitened = multiply(problem.views[0], whitener);
  Spectrum overall = leading_spectrum(multiply(whitened, whitened, Transpose::kFirst), kLikenessLength);
  std::ranges::for_each(overall.values, [](float& variance) { variance = std::sqrt(variance); });
  return multiply(whitener, whitening(overall));
}

Matrix projected(const Vectors& faces, const Node& settings) {
  const Projection project(settings, likeness_textures());
  Matrix all(0, project.length());
  for (const Values& textures : textures_of(faces, 1, 0)) {
    std::ranges::copy(project(textures), std::back_inserter(all.values));
    ++all.rows;
  }
  return all;
}

/// Scales the projection so that the median face that it never saw has a length of 1.
NodeBuilder with_unit_length(const Node& settings, const Vectors& unseen) {
  const Matrix faces = projected(unseen, settings);
  std::vector<float> squares(faces.rows);
  std::ranges::transform(first_rows(faces.rows), squares.begin(),
                         [&](std::size_t i) { return dot(faces[i], faces[i]); });
  std::ranges::sort(squares);
  NodeBuilder scaled(settings);
  for (const char* key : {"scales", "offsets"}) {
    auto values = settings[key].floats(faces.columns);
    std::ranges::for_each(values,
                          [&](float& value) { value /= std::sqrt(squares[faces.rows / 2] + 1e-20F); });
    scaled.set(key, values);
  }
  return scaled;
}

/// A gallery of one has no average person, so these are the figures of the fifth whom others resemble most.
NodeBuilder similarities_among(Matrix faces) {
  for (std::size_t i = 0; i < faces.rows; ++i) {
    std::ranges::copy(shortened_if_odd({faces[i].begin(), faces[i].end()}), faces[i].begin());
  }
  const Matrix products = multiply(faces, faces, Transpose::kSecond);
  Matrix figures(faces.rows, 2);
  for (std::size_t i = 0; i < faces.rows; ++i) {
    Matrix others(faces.rows, 1, {products[i].begin(), products[i].end()});
    others.values.erase(others.values.begin() + static_cast<std::ptrdiff_t>(i));
    --others.rows;
    std::ranges::copy(std::array{others.mean()[0], std::sqrt(others.scatter())}, figures[i].begin());
  }
  Rows order = first_rows(faces.rows);
  std::ranges::stable_sort(order, std::greater(),
                           [&](std::size_t i) { return figures[i][0] + 3 * figures[i][1]; });
  order.resize(faces.rows / 5);
  const auto means = figures.pick_rows(order).mean();
  return NodeBuilder::object({{"mean", means[0]}, {"deviation", means[1]}});
}

}  // namespace

std::shared_ptr<const Descriptor> roomy_pixels() {
  const auto extract = [](const Image& chip) {
    const Plane& grey = chip.planes[0];
    return Values(std::vector(grey.row(0), grey.row(0) + grey.count()));
  };
  return std::make_shared<const Descriptor>(
      "roomy pixels", Recipe{.chip = kRoomyChip, .make_extractor = [extract] { return extract; }});
}

NodeBuilder train_likeness(const Vectors& faces, const std::vector<int>& people, const Vectors& strangers,
                           std::uint32_t seed) {
  std::map<int, Vectors> by_person;
  for (std::size_t i = 0; i < faces.size(); ++i) {
    by_person[people[i]].push_back(faces[i]);
  }
  if (by_person.size() < kLeastPeople || strangers.size() < kLeastPeople) {
    throw Error("a likeness needs at least 10 people with several pictures each, and as many strangers");
  }
  Vectors seen;
  Vectors unseen;
  Problem problem;
  for (std::size_t index = 0; const auto& [person, own] : by_person) {
    const bool kept_back = index++ % 20 == 0;
    std::ranges::copy(own, std::back_inserter(kept_back ? unseen : seen));
    problem.labels.resize(seen.size() * kConditions, static_cast<int>(problem.classes));
    problem.classes += kept_back ? 0 : 1;
  }
  const auto textures = textures_of(seen, kConditions, seed);
  Vectors samples(textures.size());
  std::ranges::transform(textures, samples.begin(), [](const Values& values) { return &values; });
  Space space(std::make_shared<const Descriptor>("textures", likeness_textures()), samples, seed);
  space.prepare(Reducer::kPca);
  const Subspace principal =
      space.principal(first_rows(samples.size()), std::min(kMostComponents, samples.size() / 4));
  const Matrix mixing = personal_directions(problem.with_view(principal.coordinates));
  const Node projection =
      with_unit_length(space.projection({principal.mixed(mixing), mixing.rows}).node(), unseen).node();
  return NodeBuilder::object({{"name", "likeness"},
                              {"projection", projection},
                              {"strangers", similarities_among(projected(strangers, projection))}});
}

}  // namespace facekit
