#pragma once

#include "train/experiment.h"
#include "train/label_table.h"
#include "train/pictures/analyser.h"

namespace facekit {

struct DatasetSettings {
  std::filesystem::path labels;  ///< a CSV file, or a folder with a subfolder a class
  StillSettings still;
  std::size_t limit = 0;  ///< of pictures, chosen at random; 0 for all
  std::uint32_t seed = 0;
  bool any_labels = false;  ///< they are names, and need not be fit to learn
};

/// The main face of each labelled picture, analysed.
class Dataset {
 public:
  struct Omission {
    std::filesystem::path file;
    std::string reason;
  };

  static LabelTable read_labels(const std::filesystem::path& path);

  /// Takes the pictures that have a label in any of the `attributes`.
  Dataset(LabelTable table, const std::vector<std::string>& attributes, const DatasetSettings& settings);

  const std::vector<Face>& faces() const { return faces_; }
  /// The pictures that gave no face.
  const std::vector<Omission>& omissions() const { return omissions_; }
  std::size_t unlabelled() const { return unlabelled_; }

  /// A cell for each face.
  std::vector<std::string> column(const std::string& name) const { return pick(table_.column(name), rows_); }
  /// The faces that have a label in that column.
  Rows labelled(const std::string& attribute) const;
  /// Those, and their labels.
  std::pair<Rows, Targets> targets(const std::string& attribute) const;
  /// A number for each face, equal where the column is; a face with an empty cell stands alone.
  std::vector<int> groups(const std::string& name) const;
  Vectors vectors(const Descriptor& descriptor) const;

 private:
  Rows choose_rows(const std::vector<std::string>& attributes);

  LabelTable table_;
  Rows rows_;  ///< the table's row of each face
  std::vector<Face> faces_;
  std::vector<Omission> omissions_;
  std::size_t unlabelled_ = 0;
};

}  // namespace facekit
