// `train --target likeness`.
#include "base/error.h"
#include "tools/pictures/commands.h"
#include "tools/pictures/learning.h"
#include "train/likeness_training.h"
#include "train/pictures/picture.h"

namespace facekit::cli {
namespace {

constexpr std::size_t kMostOfOnePerson = 12;
constexpr std::size_t kMostStrangers = 1500;

/// A single picture says nothing of how a person varies, and very many would outweigh the others.
std::vector<std::filesystem::path> several_of_each(const std::filesystem::path& folder) {
  std::map<std::filesystem::path, std::vector<std::filesystem::path>> people;
  for (const auto& file : pictures_in(folder)) {
    people[*file.lexically_relative(folder).begin()].push_back(file);
  }
  std::vector<std::filesystem::path> files;
  for (const auto& [name, own] : people) {
    if (own.size() > 1) {
      std::copy_n(own.begin(), std::min(own.size(), kMostOfOnePerson), std::back_inserter(files));
    }
  }
  return files;
}

}  // namespace

int train_likeness_descriptor(Learning options) {
  check_output(options.output);
  if (!is_directory(options.data.labels) || options.strangers.empty()) {
    throw Error("--target likeness takes a folder with a subfolder for each person, and --strangers");
  }
  const auto pixels = roomy_pixels();
  options.attributes = {"person"};
  options.data.any_labels = true;
  options.data.still.descriptors = {pixels};
  const auto& folder = options.data.labels;
  const Dataset people = read_dataset(LabelTable::from_folder(folder, several_of_each(folder)), options);
  options.data.limit = kMostStrangers;
  const auto others = canonical(options.strangers);
  const Dataset strangers =
      read_dataset(LabelTable::from_folder(others.parent_path(), pictures_in(others)), options);
  const NodeBuilder settings = train_likeness(people.vectors(*pixels), people.groups("person"),
                                              strangers.vectors(*pixels), options.data.seed);
  write_attribute_model(options.output, {settings.node()}, {}, provenance(options, "--target likeness"));
  return 0;
}

}  // namespace facekit::cli
