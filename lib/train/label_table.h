#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace facekit {

/// Pictures and what is known of them, from a CSV file or from a folder with a subfolder a class.
class LabelTable {
 public:
  struct Row {
    std::filesystem::path file;
    std::string place;  ///< where it was read, for messages
    std::vector<std::string> cells;
  };

  /// Throws an Error that names the file and the fault.
  static LabelTable from_csv(const std::filesystem::path& path);
  /// Each picture lies at any depth within its class's subfolder. Any column name gives the class.
  static LabelTable from_folder(const std::filesystem::path& folder,
                                const std::vector<std::filesystem::path>& pictures);

  const std::vector<Row>& rows() const { return rows_; }
  bool has_column(const std::string& name) const;
  /// A cell for each row, empty where it is unlabelled. Cells that differ only in letter case come
  /// out in their most frequent spelling.
  std::vector<std::string> column(const std::string& name) const;

 private:
  std::string name_;
  std::vector<std::string> header_;  ///< lower case; empty for a folder
  std::vector<Row> rows_;
};

}  // namespace facekit
