#include <glib.h>

#include <nlohmann/json.hpp>

#include "base/scoped.h"
#include "base/text.h"
#include "tools/commands.h"
#include "tools/common/output.h"

namespace facekit::cli {
namespace {

using Date = Handle<GDateTime, g_date_time_unref>;

/// A day alone stands for its start, or with `end` for its last moment.
std::optional<UtcTime> parse_time(const std::string& given, bool end) {
  if (given.empty()) {
    return std::nullopt;
  }
  const Handle<GTimeZone, g_time_zone_unref> zone(g_time_zone_new_local());
  const Date now(g_date_time_new_now(zone.get()));
  std::string text(trimmed(given));
  text.insert(0, text.find(':') <= 2 ? "today " : "");
  const std::size_t day_length = std::min(text.find_first_of(" T", 5), text.size());
  std::string day = lowered(text.substr(0, day_length));
  if (day == "today" || day == "yesterday") {
    const Date then(g_date_time_add_days(now.get(), day == "today" ? 0 : -1));
    day = Handle<gchar, g_free>(g_date_time_format(then.get(), "%F")).get();
  }
  std::string clock(trimmed(std::string_view(text).substr(std::min(day_length + 1, text.size()))));
  clock.insert(0, clock.find(':') == 1 ? "0" : "");
  if (clock.empty()) {
    clock = end ? "23:59:59.999" : "00:00:00";
  } else if (clock.size() >= 5 && clock[2] == ':' && clock[5] != ':') {
    clock.insert(5, ":00");
  }
  const Date time(day == "now" ? g_date_time_ref(now.get())
                               : g_date_time_new_from_iso8601((day + "T" + clock).c_str(), zone.get()));
  if (!time) {
    throw Error(in_quotes(given) +
                    " is not a time; write 2027-01-31, '2027-01-31 14:30', 2027-01-31T14:30:00Z, "
                    "'yesterday 14:30' or now",
                Cause::kSettings);
  }
  constexpr gint64 kFurthest = 9000000000;  // seconds from 1970 that nanoseconds can hold
  return UtcTime(std::chrono::seconds(std::clamp(g_date_time_to_unix(time.get()), -kFurthest, kFurthest)) +
                 std::chrono::round<std::chrono::milliseconds>(
                     std::chrono::microseconds(g_date_time_get_microsecond(time.get()))));
}

}  // namespace

int find(const Search& search) {
  VisitQuery query = search.query;
  query.from = parse_time(search.from, false);
  query.to = parse_time(search.to, true);
  if (query.to && query.from > query.to) {
    throw Error("--from is later than --to", Cause::kSettings);
  }
  for (const std::string& condition : search.where) {
    const auto sides = split(condition, "=");
    if (sides.size() < 2) {
      throw Error("--where takes ATTRIBUTE=LABEL, as in gender=male, and not " + in_quotes(condition),
                  Cause::kSettings);
    }
    query.labels.emplace_back(sides[0], trimmed(std::string_view(condition).substr(condition.find('=') + 1)));
  }
  VisitIndex index(search.folder, search.rebuild);
  std::ranges::for_each(index.notes, complain);
  std::string lines;
  bool any = false;
  index.find(query, [&](const StoredVisit& visit) {
    any = true;
    lines.append(visit.record, 0, visit.record.size() - 1);
    lines += ",\"visit\":" + nlohmann::json(valid_utf8(visit.name)).dump() + "}\n";
    if (lines.size() > std::size_t{1} << 16) {
      print(std::exchange(lines, {}));
    }
  });
  print(lines);
  for (const std::string& unknown : any ? std::vector<std::string>() : index.unknown_in(query)) {
    complain("no visit has " + unknown);
  }
  return 0;
}

}  // namespace facekit::cli
