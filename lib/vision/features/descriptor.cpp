#include "vision/features/descriptor.h"

#include <algorithm>

#include "base/image/resample.h"
#include "base/model/builder.h"
#include "base/model/store.h"
#include "base/table.h"
#include "vision/features/recipes.h"

namespace facekit {
namespace {

struct DescriptorKind {
  std::string_view name;
  Recipe (*read)(const Node& settings);
  bool has_variants = false;
};

constexpr auto kDescriptors = std::to_array<DescriptorKind>({
    {"embedding", recipes::embedding},
    {"traits", recipes::traits},
    {"likeness", recipes::likeness},
    {"lbp", recipes::lbp},
    {"ulbp", recipes::ulbp},
    {"ldp", recipes::ldp},
    {"ltp", recipes::ltp},
    {"eltp", recipes::eltp},
    {"gabor", recipes::gabor},
    {"lgbp", recipes::lgbp},
    {"ulgbp", recipes::ulgbp},
    {"dct", recipes::dct, true},
    {"haar-wavelet", recipes::haar_wavelet, true},
    {"haar-rect", recipes::haar_rect},
    {"pixels", recipes::pixels, true},
});

struct Region {
  std::string_view name;
  Box box;  ///< in face units, from midway between the eyes and the mouth
};

constexpr auto kRegions = std::to_array<Region>({
    {"eyes", {-1, -1, 2, 0.95F}},
    {"nose", {-0.55F, -0.55F, 1.1F, 0.95F}},
    {"mouth", {-0.85F, 0.1F, 1.7F, 1.25F}},
    {"head", {-2, -2.6F, 4, 4}},
});

/// The chip is cut smaller, and enlarged to the size that the descriptor expects.
Recipe coarser(Recipe recipe, int divisor) {
  const Size full = recipe.chip.size;
  recipe.chip.region = recipe.chip.area();
  recipe.chip.size = {std::max(2, full.width / divisor), std::max(2, full.height / divisor)};
  recipe.make_extractor = [make = recipe.make_extractor, full]() -> Extractor {
    return [extract = make(), enlarged = Image(full)](const Image& chip) mutable {
      resample(chip.view(), Affine::onto(enlarged.size(), Box::of(chip.size())), enlarged);
      return extract(enlarged);
    };
  };
  return recipe;
}

Recipe read_recipe(const Node& settings) {
  const std::string name = settings["name"].text();
  Recipe recipe =
      name == "onnx" ? recipes::onnx(settings) : look_up(kDescriptors, name, "descriptor").read(settings);
  if (settings.has("region")) {
    recipe.strangers.reset();
    recipe.chip.region = look_up(kRegions, settings["region"].text(), "region").box;
  }
  return settings.has("divisor") ? coarser(recipe, settings["divisor"].integer(1, 8)) : recipe;
}

NodeBuilder shipped_settings(const std::string& name) {
  if (name == "embedding" || name == "traits") {
    return read_model("default", "attributes")["descriptors"].items(2, 2).at(name == "traits" ? 1 : 0);
  }
  if (name == "likeness") {
    return read_model(name, "attributes")["descriptors"].items().front();
  }
  return NodeBuilder::object({{"name", name}});
}

std::string full_name(const Node& settings) {
  std::string name = settings["name"].text();
  name += settings.has("variant") ? ":" + settings["variant"].text() : "";
  name += settings.has("region") ? "@" + settings["region"].text() : "";
  return name + (settings.has("divisor") ? "/" + std::to_string(settings["divisor"].integer(1, 8)) : "");
}

}  // namespace

Descriptor::Descriptor(const Node& source)
    : Recipe(read_recipe(source)), name(full_name(source)), key(source.fingerprint()) {}

int recipes::numbered_variant(const Node& settings, int least, int most, int usual, std::string_view prefix) {
  if (!settings.has("variant")) {
    return usual;
  }
  const std::string variant = settings["variant"].text();
  for (int number = least; number <= most; ++number) {
    if (variant.substr(prefix.size()) == std::to_string(number)) {
      return number;
    }
  }
  throw Error("the variant of " + in_quotes(full_name(settings)) + " must be a number from " +
              std::to_string(least) + " to " + std::to_string(most));
}

std::vector<std::string> descriptor_names() { return names_in(kDescriptors); }

Node descriptor_settings(const std::string& text) {
  if (text.ends_with(".fkm")) {
    return read_model(text, "attributes")["descriptors"].items().front();
  }
  std::string name = lowered(text);
  const auto suffix = [&](char mark) {
    const auto at = std::min(name.rfind(mark), name.size());
    std::string rest = name.substr(std::min(at + 1, name.size()));
    name.resize(at);
    return rest;
  };
  const std::string region = suffix('@');
  const std::string variant = suffix(':');
  if (!look_up(kDescriptors, name, "descriptor").has_variants && !variant.empty()) {
    throw Error("the descriptor " + in_quotes(name) + " has no variant " + in_quotes(variant));
  }
  NodeBuilder settings = shipped_settings(name);
  if (!region.empty()) {
    settings.set("region", region);
  }
  if (!variant.empty()) {
    settings.set("variant", variant);
  }
  return settings.node();
}

Descriptors named_descriptors(std::string_view names) {
  Descriptors descriptors;
  for (const auto& name : split(names, ",")) {
    merge(descriptors, {std::make_shared<const Descriptor>(descriptor_settings(name))});
  }
  return descriptors;
}

void merge(Descriptors& into, const Descriptors& more) {
  for (const auto& descriptor : more) {
    if (std::ranges::find(into, descriptor->key, &Descriptor::key) == into.end()) {
      into.push_back(descriptor);
    }
  }
}

std::vector<ChipSpec> chips_of(const Descriptors& descriptors) {
  std::vector<ChipSpec> chips;
  for (const auto& descriptor : descriptors) {
    if (std::ranges::find(chips, descriptor->chip) == chips.end()) {
      chips.push_back(descriptor->chip);
    }
  }
  return chips;
}

}  // namespace facekit
