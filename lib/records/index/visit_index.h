#pragma once

#include <filesystem>

#include "records/index/database.h"
#include "records/record.h"

namespace facekit {

/// Names are compared whatever their letter case.
struct VisitQuery {
  std::vector<std::string> cameras;  ///< any of them: a record's source, or its folder's name
  std::vector<std::string> zones;    ///< all of them
  std::vector<std::pair<std::string, std::string>> labels;  ///< for each attribute, any of its labels
  std::optional<UtcTime> from;
  std::optional<UtcTime> to;
};

struct StoredVisit {
  std::string name;
  std::filesystem::path file;
  std::string record;  ///< its track's end
};

/// Says where the ends of the tracks in a folder's JSON Lines are. It holds nothing that they do not, so it
/// is made anew if it is missing or damaged. Several processes may use it at once.
class VisitIndex {
 public:
  using Visitor = std::function<void(const StoredVisit&)>;

  /// Takes in what has changed, or with `anew` everything. Where the index cannot be written, it works on a
  /// copy in memory.
  explicit VisitIndex(const std::filesystem::path& folder, bool anew = false);

  /// Those that overlap the query's times, earliest first.
  void find(const VisitQuery& query, const Visitor& visit);
  /// The parts of the query that no visit has, in words.
  std::vector<std::string> unknown_in(const VisitQuery& query);
  std::optional<StoredVisit> named(const std::string& name);
  void visits_in(const std::filesystem::path& file, const Visitor& visit);
  /// For each file of records, the size of the snapshots that it names.
  std::map<std::filesystem::path, std::uintmax_t> snapshot_bytes();

  std::vector<std::string> notes;  ///< on lines that could not be read

 private:
  void open(bool anew, bool damaged);
  /// Damage may show only now; the question is then put to a new index.
  void ask(const std::function<void()>& question);
  void select(const std::string& condition, const std::vector<Database::Value>& values, const Visitor& visit);

  std::filesystem::path folder_;
  Database database_;
};

/// The path that a track's end gives for its snapshot, or none. If its `file` was moved along with its
/// snapshots, their new one.
std::filesystem::path snapshot_of(const std::string& record, const std::filesystem::path& file);

}  // namespace facekit
