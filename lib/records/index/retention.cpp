#include "records/index/retention.h"

#include <sys/stat.h>

#include <algorithm>

#include "base/text.h"
#include "records/fragment.h"

namespace facekit {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr Time kLongestFragment = 24h;
constexpr Time kStillWritten = 1min;  ///< a folder's newest fragment, for this long after it changed

struct StoredFragment {
  fs::path records;
  UtcTime changed;
  UtcTime written;  ///< by the file system alone
  std::uintmax_t bytes = 0;
  bool newest = false;
};

std::vector<StoredFragment> fragments_in(const fs::path& folder) {
  std::map<fs::path, StoredFragment> found;
  std::error_code absent;
  for (const fs::path& path : fs::directory_iterator(folder, absent)) {
    const auto named =
        path.extension() == ".mp4" || path.extension() == ".jsonl" ? time_named(path) : std::nullopt;
    if (struct stat state{}; named && lstat(path.c_str(), &state) == 0 && S_ISREG(state.st_mode)) {
      // A copy has a new time of change. In 0.1, a numbered name gave the start of the whole recording.
      const bool numbered = path.stem().string().find('-') != std::string::npos;
      const UtcTime changed(std::chrono::seconds(state.st_mtim.tv_sec) + Time(state.st_mtim.tv_nsec));
      StoredFragment& fragment = found[path.stem()];
      fragment.records = fs::path(path).replace_extension(".jsonl");
      fragment.changed =
          std::max(fragment.changed, numbered ? changed : std::min(changed, *named + kLongestFragment));
      fragment.written = std::max(fragment.written, changed);
      fragment.bytes += state.st_size;
    }
  }
  std::vector<StoredFragment> fragments;
  std::ranges::transform(found, std::back_inserter(fragments),
                         [](const auto& entry) { return entry.second; });
  if (!fragments.empty()) {
    std::ranges::max_element(fragments, {}, &StoredFragment::written)->newest = fragments.back().newest =
        true;
  }
  return fragments;
}

void delete_file(const fs::path& path) {
  std::error_code fault;
  if (is_regular_file(symlink_status(path, fault)) && !remove(path, fault) && fault) {
    throw Error::of_system("cannot delete " + in_quotes(path.string()), Cause::kWrite, fault.value());
  }
}

void delete_fragment(const StoredFragment& fragment, const Holdings& holdings, VisitIndex& index) {
  // The records go last, since they name the rest.
  index.visits_in(fragment.records, [&](const StoredVisit& visit) {
    const fs::path snapshot = snapshot_of(visit.record, visit.file);
    std::error_code absent;
    if (std::ranges::count(holdings.snapshots, weakly_canonical(snapshot.parent_path(), absent)) > 0 &&
        lowered(snapshot.extension().string()).starts_with(".jp")) {
      delete_file(snapshot);
    }
  });
  delete_file(fs::path(fragment.records).replace_extension(".mp4"));
  delete_file(fragment.records);
}

}  // namespace

Stock apply_retention(const Retention& limits, const Holdings& holdings, VisitIndex& index, UtcTime now) {
  std::vector<StoredFragment> all;
  for (const fs::path& folder : holdings.fragments) {
    std::ranges::move(fragments_in(folder), std::back_inserter(all));
  }
  Stock stock;
  auto snapshot_bytes = index.snapshot_bytes();
  for (StoredFragment& fragment : all) {
    stock.bytes += fragment.bytes += snapshot_bytes[fragment.records];
  }
  std::ranges::sort(all, {}, [](const StoredFragment& one) { return std::tie(one.changed, one.records); });
  for (const StoredFragment& fragment : all) {
    const bool due =
        (limits.age && now - fragment.changed > *limits.age) || (limits.bytes && stock.bytes > *limits.bytes);
    if (!due || (fragment.newest && now - fragment.written < kStillWritten)) {
      continue;
    }
    try {
      delete_fragment(fragment, holdings, index);
      stock.bytes -= fragment.bytes;
      ++stock.deleted;
    } catch (const Error& error) {
      stock.fault = stock.fault.empty() ? error.what() : stock.fault;
    }
  }
  return stock;
}

void sweep_snapshots(const Holdings& holdings, UtcTime limit) {
  for (const fs::path& folder : holdings.snapshots) {
    std::error_code absent;
    for (const fs::path& path : fs::directory_iterator(folder, absent)) {
      if (path.extension() == ".jpg" && time_named(path) &&
          std::chrono::file_clock::to_sys(last_write_time(path, absent)) < limit - kLongestFragment) {
        delete_file(path);
      }
    }
  }
}

}  // namespace facekit
