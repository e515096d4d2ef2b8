#include "tools/launch/summary.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "records/json_reader.h"
#include "records/lines.h"

namespace facekit::cli {

std::string summary_of(const std::string& path) {
  std::size_t frames = 0;
  std::size_t most = 0;
  std::size_t visits = 0;
  std::map<std::string, std::map<std::string, std::size_t>> labels;
  for_each_record(path, [&](std::string_view line, std::uint64_t) {
    if (const std::string type = read_head(line).type; type == "frame") {
      ++frames;
      // Only a line with more boxes than the most so far needs parsing.
      if (static_cast<std::size_t>(std::ranges::count(line, '{')) > most) {
        most = std::max(most, read_frame(line).faces.size());
      }
    } else if (type == "track_end") {
      ++visits;
      for (const Attribute& attribute : read_track(line).first.visit.attributes) {
        ++labels[attribute.name][attribute.label];
      }
    }
  });
  std::string text = std::to_string(frames) + " frames, " + std::to_string(visits) + " tracks, at most " +
                     std::to_string(most) + " faces at once\n";
  for (const auto& [name, counts] : labels) {
    std::vector<std::pair<std::string, std::size_t>> ranked(counts.begin(), counts.end());
    std::ranges::stable_sort(ranked, std::greater(), &std::pair<std::string, std::size_t>::second);
    std::vector<std::string> shares;
    std::ranges::transform(ranked, std::back_inserter(shares), [](const auto& entry) {
      return entry.first + ": " + std::to_string(entry.second);
    });
    text +=
        "  " + name + std::string(12 - std::min<std::size_t>(name.size(), 11), ' ') + joined(shares) + "\n";
  }
  return text;
}

}  // namespace facekit::cli
