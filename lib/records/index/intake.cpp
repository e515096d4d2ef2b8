#include "records/index/intake.h"

#include <sys/stat.h>

#include <algorithm>
#include <fstream>
#include <set>
#include <utility>

#include "base/text.h"
#include "records/index/visit_index.h"
#include "records/json_reader.h"

namespace facekit {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr std::int64_t kLayout = 1;
/// Times are milliseconds. A kind is a set of tags, which many visits share.
constexpr const char* kTables = R"(
  DROP TABLE IF EXISTS folders; DROP TABLE IF EXISTS files; DROP TABLE IF EXISTS kinds;
  DROP TABLE IF EXISTS visits;
  CREATE TABLE folders(path TEXT PRIMARY KEY, parent TEXT, changed INTEGER);
  CREATE TABLE files(id INTEGER PRIMARY KEY, path TEXT UNIQUE, folder TEXT, inode INTEGER, changed INTEGER,
                     size INTEGER, taken INTEGER, snapshot_bytes INTEGER);
  CREATE INDEX files_by_folder ON files(folder, changed);
  CREATE TABLE kinds(id INTEGER PRIMARY KEY, tags TEXT UNIQUE);
  CREATE TABLE visits(name TEXT, first INTEGER, duration INTEGER, kind INTEGER, file INTEGER, offset INTEGER,
                      UNIQUE(name, first, file));
  CREATE INDEX visits_by_time ON visits(first);
  CREATE INDEX visits_by_kind ON visits(kind, first);
  CREATE INDEX visits_by_file ON visits(file);
  CREATE INDEX visits_by_duration ON visits(duration);
  PRAGMA user_version = 1)";

/// In a folder whose list of names is the same, only these many files are checked for new lines.
constexpr std::int64_t kNewestChecked = 200;

struct FileState {
  std::int64_t inode = 0;
  std::int64_t changed = 0;
  std::int64_t size = 0;

  static FileState of(const fs::path& path) {
    struct stat found{};
    stat(path.c_str(), &found);
    return {static_cast<std::int64_t>(found.st_ino),
            found.st_mtim.tv_sec * 1000000000 + found.st_mtim.tv_nsec, found.st_size};
  }
  bool operator==(const FileState&) const = default;
};

class Intake {
 public:
  Intake(Database& database, fs::path root) : database_(database), root_(std::move(root)) {}

  std::vector<std::string> run(bool anew) {
    // With these, the folder's list of names stays as it is, and a large intake stays in memory.
    database_.script(
        "PRAGMA journal_mode = TRUNCATE; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -64000");
    const auto outdated = [&] { return anew || database_.number("PRAGMA user_version") != kLayout; };
    if (outdated()) {
      begin();
      database_.script(outdated() ? kTables : "");
    }
    visit("", "/");
    database_.script(writing_ ? "COMMIT" : "");
    return notes_;
  }

 private:
  void begin() { database_.script(std::exchange(writing_, true) ? "" : "BEGIN IMMEDIATE"); }

  void forget_file(const std::string& path) {
    begin();
    database_.run("DELETE FROM visits WHERE file IN (SELECT id FROM files WHERE path = ?)", {path});
    database_.run("DELETE FROM files WHERE path = ?", {path});
  }

  std::map<std::string, FileState> known_files(const std::string& folder, std::int64_t most) {
    std::map<std::string, FileState> files;
    database_.run(
        "SELECT path, inode, changed, size FROM files WHERE folder = ? ORDER BY changed DESC LIMIT ?",
        {folder, most},
        [&](Database::Row row) { files[row.text(0)] = {row.number(1), row.number(2), row.number(3)}; });
    return files;
  }

  void visit(const std::string& folder, const std::string& parent) {
    const FileState state = FileState::of(root_ / folder);
    const std::int64_t known = database_.number("SELECT changed FROM folders WHERE path = ?", {folder});
    const bool same = state.changed == known && known != 0;
    auto files = known_files(folder, same ? kNewestChecked : -1);
    std::set<std::string> children;
    database_.run("SELECT path FROM folders WHERE parent = ?", {folder},
                  [&](Database::Row row) { children.insert(row.text(0)); });
    std::error_code absent;
    std::error_code unlisted;
    const std::size_t notes = notes_.size();
    for (const auto& entry :
         same ? fs::directory_iterator() : fs::directory_iterator(root_ / folder, unlisted)) {
      const std::string name = entry.path().filename();
      if (name.ends_with(".jsonl") && !name.starts_with('.') && entry.is_regular_file(absent)) {
        files.try_emplace(fs::path(folder) / name);
      } else if (!name.starts_with('.') && entry.is_directory(absent) &&
                 (folder.empty() || (name != "snapshots" && !entry.is_symlink(absent)))) {
        children.insert(fs::path(folder) / name);
      }
    }
    for (const auto& [path, before] : files) {
      if (const FileState now = FileState::of(root_ / path); now.inode == 0) {
        forget_file(path);
      } else if (now != before) {
        read_new_lines(path, folder, now);
      }
    }
    const bool complete = !unlisted && notes_.size() == notes;
    for (const std::string& child : children) {
      visit(child, folder);
    }
    // A change within the clock's resolution of the last one would go unseen.
    const bool settled = std::chrono::system_clock::now() - UtcTime(Time(state.changed)) > 2s;
    if (state.inode == 0) {
      begin();
      database_.run("DELETE FROM folders WHERE path = ?", {folder});
    } else if (!same) {
      begin();
      database_.run("REPLACE INTO folders VALUES(?, ?, ?)",
                    {folder, parent, settled && complete ? state.changed : 0});
    }
  }

  /// Goes on from where it stopped, unless the file has been rewritten.
  void read_new_lines(const std::string& path, const std::string& folder, const FileState& now) {
    begin();
    std::ifstream file(root_ / path, std::ios::binary);
    if (!file) {
      notes_.emplace_back(Error::of_system("cannot read " + in_quotes(path), Cause::kRead).what());
      return;
    }
    std::int64_t taken = database_.number("SELECT taken FROM files WHERE path = ? AND inode = ? AND size < ?",
                                          {path, now.inode, now.size});
    if (taken == 0 || file.seekg(taken - 1).get() != '\n') {
      forget_file(path);
      database_.run("INSERT INTO files(path, folder, snapshot_bytes) VALUES(?, ?, 0)", {path, folder});
      file.clear();
      file.seekg(taken = 0);
    }
    const std::int64_t id = database_.number("SELECT id FROM files WHERE path = ?", {path});
    const std::string camera = (root_ / path).parent_path().filename();
    std::int64_t snapshot_bytes = 0;
    for (std::string line; std::getline(file, line); taken += file.eof() ? 0 : std::ssize(line) + 1) {
      try {
        if (line.find("\"track_end\"") != std::string::npos && read_head(line).type == "track_end") {
          add_visit(line, path, camera, {id, taken});
          snapshot_bytes += FileState::of(snapshot_of(line, root_ / path)).size;
        }
      } catch (const Error& error) {
        if (error.cause() == Cause::kWrite) {
          throw;
        }
        if (!file.eof()) {
          notes_.push_back("a line of " + in_quotes(path) + " is left out: " + error.what());
        }
      }
    }
    database_.run(
        "UPDATE files SET inode = ?, changed = ?, size = ?, taken = ?, snapshot_bytes = snapshot_bytes + ? "
        "WHERE id = ?",
        {now.inode, now.changed, now.size, taken, snapshot_bytes, id});
  }

  /// Records of 0.1 have no run, so their file names the visit.
  void add_visit(const std::string& line, const std::string& path, const std::string& camera,
                 std::pair<std::int64_t, std::int64_t> place) {
    const auto [end, source] = read_track(line);
    std::string tags = index_tag("camera", camera) + index_tag("camera", source);
    for (const ZoneStay& zone : end.visit.zones) {
      tags += index_tag("zone", zone.name);
    }
    for (const Attribute& attribute : end.visit.attributes) {
      tags += index_tag(label_kind(attribute.name), attribute.label);
    }
    auto [kind, is_new] = kinds_.try_emplace(tags);
    if (is_new) {
      database_.run("INSERT OR IGNORE INTO kinds(tags) VALUES(?)", {tags});
      kind->second = database_.number("SELECT id FROM kinds WHERE tags = ?", {tags});
    }
    const std::string run =
        end.stamp.run != 0 ? run_name(end.stamp.run) : fs::path(path).replace_extension().string();
    database_.run("REPLACE INTO visits VALUES(?, ?, ?, ?, ?, ?)",
                  {run + "-" + std::to_string(end.visit.id),
                   end.visit.first.utc.value_or(UtcTime()).time_since_epoch() / 1ms, end.visit.duration / 1ms,
                   kind->second, place.first, place.second});
  }

  Database& database_;
  fs::path root_;
  bool writing_ = false;
  std::map<std::string, std::int64_t> kinds_;
  std::vector<std::string> notes_;
};

}  // namespace

std::string index_tag(const std::string& kind, const std::string& name) {
  std::string tag = kind + '\t' + lowered(name);
  std::ranges::replace(tag, '\n', ' ');
  return '\n' + tag + '\n';
}

std::string label_kind(const std::string& attribute) { return "=" + lowered(attribute); }

std::vector<std::string> take_in(Database& database, const fs::path& root, bool anew) {
  return Intake(database, root).run(anew);
}

}  // namespace facekit
