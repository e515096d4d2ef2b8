#include "records/index/visit_index.h"

#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "base/text.h"
#include "records/index/intake.h"

namespace facekit {
namespace {

/// A visit must have one tag of each.
struct Choice {
  std::vector<std::string> tags;
  std::vector<std::string> words;
};

std::vector<Choice> choices_of(const VisitQuery& query) {
  std::map<std::string, Choice> choices;
  const auto add = [&](const std::string& group, const std::string& tag, const std::string& words) {
    choices[group].tags.push_back(tag);
    choices[group].words.push_back(words);
  };
  for (const auto& camera : query.cameras) {
    add("camera", index_tag("camera", camera), "the camera " + in_quotes(camera));
  }
  for (const auto& zone : query.zones) {
    add("zone " + zone, index_tag("zone", zone), "the zone " + in_quotes(zone));
  }
  for (const auto& [attribute, label] : query.labels) {
    add(label_kind(attribute), index_tag(label_kind(attribute), label), in_quotes(attribute + "=" + label));
  }
  std::vector<Choice> all;
  std::ranges::transform(choices, std::back_inserter(all), [](const auto& entry) { return entry.second; });
  return all;
}

}  // namespace

VisitIndex::VisitIndex(const std::filesystem::path& folder, bool anew) {
  if (!is_directory(folder)) {
    throw Error(in_quotes(folder.string()) + " is not a folder", Cause::kNotFound);
  }
  folder_ = canonical(folder);
  open(anew, false);
}

void VisitIndex::open(bool anew, bool damaged) {
  const std::filesystem::path file = folder_ / "facekit-index.sqlite";
  for (int attempt = 0; attempt < 2; ++attempt, damaged = true) {
    if (std::error_code stays; damaged) {
      database_ = Database();
      remove(file, stays);
    }
    try {
      database_ = Database(file);
      notes = take_in(database_, folder_, anew);
      return;
    } catch (const Error& error) {
      if (error.cause() != Cause::kData) {
        break;
      }
    }
  }
  database_ = damaged ? Database() : database_.copy_in_memory();
  notes = take_in(database_, folder_, anew);
}

void VisitIndex::ask(const std::function<void()>& question) {
  try {
    return question();
  } catch (const Error& error) {
    if (error.cause() != Cause::kData) {
      throw;
    }
  }
  open(false, true);
  question();
}

void VisitIndex::select(const std::string& condition, const std::vector<Database::Value>& values,
                        const Visitor& visit) {
  struct Place {
    std::string name;
    std::int64_t file;
    std::int64_t offset;
  };
  // All are fetched first, so that a slow reader keeps no writer waiting.
  std::vector<Place> places;
  ask([&] {
    places.clear();
    std::set<std::string> named;  // of those that began at one time: a file may have a copy
    std::int64_t time = 0;
    database_.run("SELECT name, file, offset, first FROM visits " + condition, values,
                  [&](Database::Row row) {
                    if (std::exchange(time, row.number(3)) != row.number(3)) {
                      named.clear();
                    }
                    if (named.insert(row.text(0)).second) {
                      places.push_back({row.text(0), row.number(1), row.number(2)});
                    }
                  });
  });
  std::map<std::int64_t, std::pair<std::filesystem::path, std::ifstream>> files;
  for (Place& place : places) {
    constexpr std::size_t kMostOpen = 200;
    if (files.size() > kMostOpen) {
      files.clear();
    }
    auto& [path, file] = files[place.file];
    if (path.empty()) {
      database_.run("SELECT path FROM files WHERE id = ?", {place.file},
                    [&, &found = path](Database::Row row) { found = folder_ / row.text(0); });
      file.open(path, std::ios::binary);
    }
    file.clear();
    if (std::string line; std::getline(file.seekg(place.offset), line) && trimmed(line).ends_with('}')) {
      visit({std::move(place.name), path, std::string(trimmed(line))});
    }
  }
}

void VisitIndex::find(const VisitQuery& query, const Visitor& visit) {
  const auto milliseconds = [](std::optional<UtcTime> time, UtcTime otherwise) {
    return time.value_or(otherwise).time_since_epoch() / std::chrono::milliseconds(1);
  };
  const std::int64_t from = milliseconds(query.from, UtcTime::min());
  std::int64_t longest = 0;
  ask([&] { longest = database_.number("SELECT max(duration) FROM visits"); });
  std::vector<Database::Value> values{from - longest, milliseconds(query.to, UtcTime::max()), from};
  std::vector<std::string> tests;
  for (const Choice& choice : choices_of(query)) {
    tests.push_back("(" + joined(std::vector<std::string>(choice.tags.size(), "instr(tags, ?)"), " OR ") +
                    ")");
    values.insert(values.end(), choice.tags.begin(), choice.tags.end());
  }
  const std::string times = " WHERE first BETWEEN ? AND ? AND first + duration >= ?";
  select((tests.empty() ? "INDEXED BY visits_by_time" + times
                        : "INDEXED BY visits_by_kind" + times + " AND kind IN (SELECT id FROM kinds WHERE " +
                              joined(tests, " AND ") + ")") +
             " ORDER BY first",
         values, visit);
}

std::vector<std::string> VisitIndex::unknown_in(const VisitQuery& query) {
  std::vector<std::string> unknown;
  for (const auto& [tags, words] : choices_of(query)) {
    for (std::size_t i = 0; i < tags.size(); ++i) {
      if (database_.number("SELECT 1 FROM kinds WHERE instr(tags, ?) LIMIT 1", {tags[i]}) == 0) {
        unknown.push_back(words[i]);
      }
    }
  }
  return unknown;
}

std::optional<StoredVisit> VisitIndex::named(const std::string& name) {
  std::optional<StoredVisit> found;
  select("WHERE name = ? ORDER BY first, rowid", {name}, [&](const StoredVisit& visit) { found = visit; });
  return found;
}

void VisitIndex::visits_in(const std::filesystem::path& file, const Visitor& visit) {
  select("WHERE file IN (SELECT id FROM files WHERE path = ?)", {file.lexically_relative(folder_).string()},
         visit);
}

std::map<std::filesystem::path, std::uintmax_t> VisitIndex::snapshot_bytes() {
  std::map<std::filesystem::path, std::uintmax_t> sizes;
  database_.run("SELECT path, snapshot_bytes FROM files WHERE snapshot_bytes > 0", {},
                [&](Database::Row row) { sizes[folder_ / row.text(0)] = row.number(1); });
  return sizes;
}

std::filesystem::path snapshot_of(const std::string& record, const std::filesystem::path& file) {
  if (record.find("\"snapshot\"") == std::string::npos) {
    return {};
  }
  auto parsed = nlohmann::json::parse(record, nullptr, false);
  const std::filesystem::path named =
      parsed.is_object() && parsed["snapshot"].is_string() ? parsed["snapshot"].get<std::string>() : "";
  const std::filesystem::path beside = file.parent_path() / "snapshots" / named.filename();
  std::error_code absent;
  return named.parent_path().filename() == "snapshots" && exists(beside, absent) ? beside : named;
}

}  // namespace facekit
