#include "records/record.h"

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <random>

#include "base/text.h"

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
  if (const auto at = source.rfind('@'); at != std::string::npos && at > scheme) {
    // An @ after a path or a query is in a password there, and all that follows the host must go.
    const auto rest = source.find_first_of("/?", scheme + 3);
    const bool in_query = source.find('=', rest) < at;
    in_query ? source.erase(rest) : source.erase(scheme + 3, at - scheme - 2);
    if (in_query && source.find(':', scheme + 3) != std::string::npos) {
      source.erase(scheme + 3);  // what looks like a host may be a login
    }
  }
  // Many cameras take the password in the path or the query.
  for (auto equals = source.find('='); equals != std::string::npos; equals = source.find('=', equals + 1)) {
    const auto start = source.find_last_of("/?&;", equals) + 1;
    const std::string key = lowered(source.substr(start, equals - start));
    if (std::ranges::any_of(split("pas pw psw auth token key secret", " "),
                            [&](const auto& word) { return key.find(word) != std::string::npos; })) {
      source.erase(equals + 1, source.find('&', equals) - equals - 1);
    }
  }
  return source;
}

std::string without_credentials_in(std::string message) {
  for (auto start = message.find("://"); start != std::string::npos; start = message.find("://", start + 1)) {
    const std::size_t length = message.find(' ', start) - start;
    message.replace(start, length, without_credentials(message.substr(start, length)));
  }
  return message;
}

RunId new_run() {
  std::random_device random;
  return std::uniform_int_distribution<RunId>(RunId{1} << 60)(random);
}

std::string run_name(RunId run) {
  std::array<char, 16> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), run, 16).ptr};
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
