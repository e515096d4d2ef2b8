#include "records/json_reader.h"

#include <charconv>
#include <ctime>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/image/image.h"
#include "base/text.h"

namespace facekit {
namespace {

using Json = nlohmann::json;

constexpr std::uint64_t kLatest = ~0ULL >> 2;  ///< 146 years, so that two times can be added

UtcTime parse_utc(const std::string& text) {
  std::tm parts{};
  const char* rest = strptime(text.c_str(), "%Y-%m-%dT%H:%M:%S", &parts);
  if (rest == nullptr || parts.tm_year < 70 || parts.tm_year > 300) {
    throw Error(in_quotes(text) + " is not a time");
  }
  const float fraction = parse_number(std::string_view(rest).substr(0, 4)).value_or(0);
  return UtcTime(std::chrono::seconds(timegm(&parts)) +
                 std::chrono::milliseconds(std::lround(1000 * std::clamp(fraction, 0.F, 1.F))));
}

/// Stops the parser as soon as it has the fields.
class HeadReader final : public nlohmann::json_sax<Json> {
 public:
  RecordHead head;

  bool key(string_t& name) override {
    key_ = depth_ == 1 ? name : "";
    return wants_more();
  }
  bool string(string_t& value) override {
    if (key_ == "schema" && value != "facekit/1") {
      throw Error("its schema is " + in_quotes(value) + ", and this release reads facekit/1");
    }
    if (key_ == "type") {
      head.type = value;
    } else if (key_ == "source") {
      head.source = value;
    } else if (key_ == "run") {
      head.run = value;
    } else if (key_ == "utc") {
      head.utc = parse_utc(value);
    } else if (key_ == "clock") {
      head.camera_clock = value == "camera";
    }
    return true;
  }
  bool number_unsigned(number_unsigned_t value) override {
    if (key_ == "running_time" || (key_ == "pts" && !running_)) {
      head.time = Time(std::min(value, kLatest));
      running_ = key_ != "pts";
    }
    return true;
  }
  bool start_object(std::size_t) override { return ++depth_ < 32; }
  bool start_array(std::size_t) override { return ++depth_ < 32; }
  bool end_object() override { return --depth_ >= 0; }
  bool end_array() override { return --depth_ >= 0; }
  bool null() override { return true; }
  bool boolean(bool) override { return true; }
  bool number_integer(number_integer_t) override { return true; }
  bool number_float(number_float_t, const string_t&) override { return true; }
  bool binary(binary_t&) override { return true; }
  bool parse_error(std::size_t, const std::string&, const Json::exception&) override {
    throw Error("it is not JSON");
  }

 private:
  /// Our own lines have these fields before the width; a tool that sorts keys moves the width last.
  bool wants_more() const { return head.type.empty() || !running_ || key_ != "width"; }

  int depth_ = 0;
  std::string key_;
  bool running_ = false;
};

template <class Read>
auto parsed(std::string_view line, const Read& read) {
  try {
    return read(Json::parse(line));
  } catch (const Json::exception& error) {
    throw Error(std::string("it is not a whole record: ") + error.what());
  }
}

template <class Number>
Number whole(const Json& value, std::uint64_t most = std::numeric_limits<Number>::max()) {
  if (!value.is_number_unsigned() || value > most) {
    throw Error("a count or a time is not a whole number from 0 to " + std::to_string(most));
  }
  return value;
}

std::optional<Time> optional_time(const Json& object, const char* key) {
  return object.contains(key) ? std::optional(Time(whole<Time::rep>(object[key], kLatest))) : std::nullopt;
}

float coordinate(const Json& value) { return static_cast<float>(std::clamp(value.get<double>(), -1e6, 1e6)); }

Stamp read_stamp(const Json& object) {
  Stamp stamp{object.contains("frame") ? whole<std::uint64_t>(object["frame"]) : 0,
              optional_time(object, "pts"), optional_time(object, "running_time")};
  if (object.contains("utc")) {
    stamp.utc = parse_utc(object["utc"]);
    stamp.camera_clock = object.value("clock", "") == "camera";
  }
  const auto side = [&](const char* key) {
    return std::max(1, object.contains(key) ? whole<int>(object[key], kMaxSide) : 1);
  };
  const std::string run = object.value("run", "");
  std::from_chars(run.data(), run.data() + run.size(), stamp.run, 16);
  stamp.size = {side("width"), side("height")};
  return stamp;
}

/// Empty if the object has no such list.
const Json::array_t& list_in(const Json& object, const char* key) {
  static const Json::array_t kNone;
  return object.contains(key) ? object[key].get_ref<const Json::array_t&>() : kNone;
}

/// The fields that a face and a track's end share.
Face read_description(const Json& object) {
  Face face{.id = whole<FaceId>(object.at("id")), .dwell = optional_time(object, "dwell")};
  for (const Json& crossing : list_in(object, "crossings")) {
    face.crossings.push_back({crossing.at("name"), crossing.at("direction") == "in",
                              optional_time(crossing, "dwell").value_or(Time{})});
  }
  for (const Json& zone : list_in(object, "zones")) {
    face.zones.push_back({zone.at("name"), Time(whole<Time::rep>(zone.at("dwell"), kLatest)), true});
  }
  if (object.contains("attributes")) {
    for (const auto& [name, attribute] : object["attributes"].items()) {
      const auto value =
          attribute.contains("value") ? std::optional<float>(attribute["value"]) : std::nullopt;
      face.attributes.push_back({name, attribute.at("label"), attribute.value("confidence", 1.F), value,
                                 name == "expression" || name == "smile"});
    }
    // The parser sorts them by name. Captions start with the gender.
    std::ranges::stable_partition(face.attributes,
                                  [](const Attribute& attribute) { return attribute.name == "gender"; });
  }
  return face;
}

Face read_face(const Json& object) {
  Face face = read_description(object);
  const Json& box = object.at("box");
  face.box = {coordinate(box.at("x")), coordinate(box.at("y")), coordinate(box.at("width")),
              coordinate(box.at("height"))};
  face.score = object.at("score");
  if (object.contains("quality")) {
    face.quality = object["quality"];
  }
  if (object.contains("pose")) {
    face.pose = {object["pose"].at("yaw"), object["pose"].at("pitch"), object["pose"].at("roll")};
  }
  if (object.contains("landmarks")) {
    std::ranges::generate(face.landmarks.emplace(), [&, i = 0]() mutable {
      const Json& point = object["landmarks"].at(i++);
      return Point{coordinate(point.at(0)), coordinate(point.at(1))};
    });
  }
  return face;
}

}  // namespace

RecordHead read_head(std::string_view line) {
  HeadReader reader;
  Json::sax_parse(line, &reader);
  if (reader.head.type.empty()) {
    throw Error("it is not a record");
  }
  return reader.head;
}

FrameRecord read_frame(std::string_view line) {
  return parsed(line, [](const Json& object) {
    FrameRecord record{read_stamp(object)};
    std::ranges::transform(object.at("faces"), std::back_inserter(record.faces), read_face);
    return record;
  });
}

std::pair<TrackRecord, std::string> read_track(std::string_view line) {
  return parsed(line, [](const Json& object) {
    Face face = read_description(object);
    const Stamp stamp = read_stamp(object);
    Visit visit{.id = face.id,
                .first = object.contains("first") ? read_stamp(object["first"]) : stamp,
                .duration = optional_time(object, "duration").value_or(Time{}),
                .zones = std::move(face.zones),
                .attributes = std::move(face.attributes)};
    for (const Json& crossing : list_in(object, "crossings")) {
      visit.crossings.push_back({face.crossings[visit.crossings.size()], read_stamp(crossing)});
    }
    if (object.contains("usable")) {
      visit.usable = object["usable"].get<bool>();
    }
    return std::pair(TrackRecord{object.at("type") == "track_start" ? TrackRecord::kStart : TrackRecord::kEnd,
                                 stamp, visit},
                     object.value("source", ""));
  });
}

}  // namespace facekit
