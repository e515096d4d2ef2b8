#include "train/pictures/dataset.h"

#include "base/error.h"
#include "base/text.h"
#include "train/pictures/batch.h"
#include "train/pictures/picture.h"
#include "train/progress.h"

namespace facekit {
namespace {

Rows labelled_among(const std::vector<std::string>& cells, const std::string& attribute) {
  Rows labelled;
  std::ranges::copy_if(first_rows(cells.size()), std::back_inserter(labelled),
                       [&](std::size_t row) { return !cells[row].empty(); });
  return labelled.empty() ? throw Error("no face has a label for " + in_quotes(attribute)) : labelled;
}

std::pair<Rows, Targets> targets_among(const LabelTable& table, const Rows& rows,
                                       const std::string& attribute) {
  const auto cells = pick(table.column(attribute), rows);
  const Rows labelled = labelled_among(cells, attribute);
  std::vector<std::string> places(labelled.size());
  std::ranges::transform(labelled, places.begin(),
                         [&](std::size_t i) { return table.rows()[rows[i]].place; });
  return {labelled, Targets(attribute, pick(cells, labelled), places)};
}

}  // namespace

LabelTable Dataset::read_labels(const std::filesystem::path& path) {
  std::error_code unread;  // reading the file reports the cause
  return is_directory(path, unread) ? LabelTable::from_folder(path, pictures_in(path))
                                    : LabelTable::from_csv(path);
}

/// In the order of the files' names, so that the table's order changes nothing. A picture that is
/// listed twice counts once, or it would be tested on after being trained on.
Rows Dataset::choose_rows(const std::vector<std::string>& attributes) {
  std::vector<std::vector<std::string>> columns(attributes.size());
  std::ranges::transform(attributes, columns.begin(), [&](const auto& name) { return table_.column(name); });
  const auto& rows = table_.rows();
  std::map<std::filesystem::path, std::size_t> chosen;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (std::ranges::all_of(columns, [&](const auto& cells) { return cells[row].empty(); })) {
      ++unlabelled_;
      continue;
    }
    const std::size_t first = chosen.emplace(rows[row].file, row).first->second;
    if (std::ranges::any_of(columns, [&](const auto& cells) { return cells[row] != cells[first]; })) {
      throw Error(in_quotes(rows[row].file.string()) + " has other labels in " + rows[row].place +
                  " than in " + rows[first].place);
    }
  }
  Rows result(chosen.size());
  std::ranges::transform(chosen, result.begin(), [](const auto& entry) { return entry.second; });
  return result;
}

Dataset::Dataset(LabelTable table, const std::vector<std::string>& attributes,
                 const DatasetSettings& settings)
    : table_(std::move(table)) {
  Rows wanted = choose_rows(attributes);
  for (const auto& attribute : attributes) {
    if (!settings.any_labels) {
      targets_among(table_, wanted, attribute);  // a bad label fails now, not after the pictures
    }
  }
  if (settings.limit > 0) {
    wanted = pick(wanted, sample_rows(wanted.size(), settings.limit, settings.seed));
  }
  std::vector<std::filesystem::path> files(wanted.size());
  std::ranges::transform(wanted, files.begin(), [&](std::size_t row) { return table_.rows()[row].file; });
  Progress progress("Reading pictures", static_cast<double>(files.size()));
  analyse_files(files, settings.still, Subjects::kMain, [&](std::size_t index, Outcome outcome) {
    if (outcome.frame.faces.empty() || !outcome.frame.faces[0].look) {
      omissions_.push_back({files[index], outcome.fault.empty() ? "no face was found" : outcome.fault});
    } else {
      Face& face = faces_.emplace_back(std::move(outcome.frame.faces[0]));
      face.look.reset();
      if (settings.still.descriptors.empty()) {
        face.features.clear();
      }
      rows_.push_back(wanted[index]);
    }
    progress.advance();
  });
}

Rows Dataset::labelled(const std::string& attribute) const {
  return labelled_among(column(attribute), attribute);
}

std::pair<Rows, Targets> Dataset::targets(const std::string& attribute) const {
  return targets_among(table_, rows_, attribute);
}

std::vector<int> Dataset::groups(const std::string& name) const {
  std::map<std::string, int> firsts;
  std::vector<int> numbers;
  for (const auto& cell : column(name)) {
    const auto own = static_cast<int>(numbers.size());
    numbers.push_back(cell.empty() ? own : firsts.emplace(cell, own).first->second);
  }
  return numbers;
}

Vectors Dataset::vectors(const Descriptor& descriptor) const {
  Vectors result(faces_.size());
  std::ranges::transform(faces_, result.begin(), [&](const Face& face) {
    return &(*std::ranges::find(face.features, descriptor.key, &Feature::key))->values;
  });
  return result;
}

}  // namespace facekit
