#include "record/record.h"

#include <cstdio>

#include "core/text.h"

namespace facekit {

std::vector<Face> placed(const std::vector<Face>& faces, const Affine& map, Size size) {
  std::vector<Face> result;
  result.reserve(faces.size());
  for (const Face& face : faces) {
    const Box box = intersection(map(face.box), Box::of(size));
    if (!box.empty()) {
      Face& moved = result.emplace_back(face);
      moved.box = box;
      if (face.landmarks) {
        moved.landmarks = map(*face.landmarks);
      }
    }
  }
  return result;
}

std::string without_credentials(std::string source) {
  const auto scheme = source.find("://");
  if (scheme == std::string::npos || source[scheme + 3] == '/') {
    return source;
  }
  // Many cameras take the password in the path or the query.
  for (const std::string_view key : {"password=", "passwd=", "passphrase=", "pass=", "pwd=", "token="}) {
    for (auto at = lowered(source).find(key); at != std::string::npos; at = lowered(source).find(key, at)) {
      at += key.size();
      source.erase(at, source.find('&', at) - at);
    }
  }
  if (const auto at = source.rfind('@'); at != std::string::npos && at > scheme) {
    source.erase(scheme + 3, at - scheme - 2);
  }
  return source;
}

std::string iso_time(UtcTime time) {
  using namespace std::chrono;
  const auto day = floor<days>(time);
  const year_month_day date(day);
  const hh_mm_ss clock(floor<milliseconds>(time - day));
  std::array<char, 96> text{};
  const int count = std::snprintf(
      text.data(), text.size(), "%04d-%02u-%02uT%02d:%02d:%02d.%03dZ", static_cast<int>(date.year()),
      static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
      static_cast<int>(clock.hours().count()), static_cast<int>(clock.minutes().count()),
      static_cast<int>(clock.seconds().count()), static_cast<int>(clock.subseconds().count()));
  return {text.data(), static_cast<std::size_t>(count)};
}

}  // namespace facekit
