#include "records/json.h"

#include <utility>

#include "records/json_writer.h"

namespace facekit {
namespace {

void write_moment(JsonWriter& json, const Stamp& stamp) {
  if (stamp.frame) {
    json.key("frame").integer(static_cast<std::int64_t>(*stamp.frame));
  }
  if (stamp.pts) {
    json.key("pts").integer(stamp.pts->count());
  }
  if (stamp.running_time) {
    json.key("running_time").integer(stamp.running_time->count());
  }
  if (stamp.utc) {
    json.key("utc").text(iso_time(*stamp.utc)).key("clock").text(stamp.camera_clock ? "camera" : "host");
  }
}

void write_stamp(JsonWriter& json, const Stamp& stamp) {
  write_moment(json, stamp);
  json.key("width").integer(stamp.size.width).key("height").integer(stamp.size.height);
}

void write_head(JsonWriter& json, const char* type, const std::string& source, const Stamp& stamp) {
  json.open('{').key("schema").text("facekit/1").key("type").text(type);
  if (!source.empty()) {
    json.key("source").text(source);
  }
  if (stamp.run != 0) {
    json.key("run").text(run_name(stamp.run));
  }
  write_stamp(json, stamp);
}

void write_view(JsonWriter& json, const Face& face) {
  json.key("box").open('{').key("x").number(face.box.x, 1).key("y").number(face.box.y, 1);
  // Rounding the far edges, not the sides, keeps a box inside its frame.
  const auto side = [](float from, float to) {
    return (std::round(to * 10.0) - std::round(from * 10.0)) / 10;
  };
  json.key("width").number(side(face.box.x, face.box.right()), 1);
  json.key("height").number(side(face.box.y, face.box.bottom()), 1).close('}');
  json.key("score").number(face.score, 4);
  if (face.quality) {
    json.key("quality").number(*face.quality, 3);
  }
  if (face.landmarks) {
    json.key("landmarks").open('[');
    for (const Point point : *face.landmarks) {
      json.open('[').number(point.x, 1).number(point.y, 1).close(']');
    }
    json.close(']');
  }
  if (face.pose) {
    json.key("pose").open('{').key("yaw").number(face.pose->yaw, 0).key("pitch").number(face.pose->pitch, 0);
    json.key("roll").number(face.pose->roll, 0).close('}');
  }
}

void write_zones(JsonWriter& json, const std::vector<ZoneStay>& stays, bool current_only) {
  bool any = false;
  for (const ZoneStay& stay : stays) {
    if (stay.inside || !current_only) {
      if (!std::exchange(any, true)) {
        json.key("zones").open('[');
      }
      json.open('{').key("name").text(stay.name).key("dwell").integer(stay.dwell.count()).close('}');
    }
  }
  if (any) {
    json.close(']');
  }
}

void write_attributes(JsonWriter& json, const std::vector<Attribute>& attributes) {
  if (attributes.empty()) {
    return;
  }
  json.key("attributes").open('{');
  for (const Attribute& attribute : attributes) {
    json.user_key(attribute.name).open('{').key("label").text(attribute.label);
    json.key("confidence").number(attribute.confidence, 3);
    if (attribute.value) {
      json.key("value").number(*attribute.value, attribute.name == "age" ? 1 : 4);
    }
    json.close('}');
  }
  json.close('}');
}

template <class AnyCrossing>
void write_crossings(JsonWriter& json, const std::vector<AnyCrossing>& crossings) {
  if (crossings.empty()) {
    return;
  }
  json.key("crossings").open('[');
  for (const AnyCrossing& crossing : crossings) {
    json.open('{').key("name").text(crossing.name).key("direction").text(crossing.inward ? "in" : "out");
    json.key("dwell").integer(crossing.dwell.count());
    if constexpr (std::is_same_v<AnyCrossing, TimedCrossing>) {
      write_moment(json, crossing.stamp);
    }
    json.close('}');
  }
  json.close(']');
}

void write_summary(JsonWriter& json, const Visit& visit) {
  json.key("duration").integer(visit.duration.count());
  json.key("frames").integer(static_cast<std::int64_t>(visit.frames));
  write_moment(json.key("first").open('{'), visit.first);
  write_moment(json.close('}').key("last").open('{'), visit.last);
  write_stamp(json.close('}').key("best").open('{'), visit.best);
  write_view(json, visit.best_face);
  json.close('}');
  if (!visit.snapshot.empty()) {
    json.key("snapshot").text(visit.snapshot);
  }
  if (visit.usable == false) {
    json.key("usable").flag(false);
  }
  write_crossings(json, visit.crossings);
}

}  // namespace

const char* type_name(const TrackRecord& record) {
  return record.type == TrackRecord::kStart ? "track_start" : "track_end";
}

void append_json(const FrameRecord& record, const std::string& source, std::string& out) {
  JsonWriter json(out);
  write_head(json, "frame", source, record.stamp);
  json.key("faces").open('[');
  for (const Face& face : record.faces) {
    write_view(json.open('{').key("id").integer(static_cast<std::int64_t>(face.id)), face);
    if (face.dwell) {
      json.key("dwell").integer(face.dwell->count());
    }
    write_zones(json, face.zones, true);
    write_crossings(json, face.crossings);
    write_attributes(json, face.attributes);
    json.close('}');
  }
  json.close(']').close('}');
  out += '\n';
}

void append_json(const TrackRecord& record, const std::string& source, std::string& out) {
  JsonWriter json(out);
  write_head(json, type_name(record), source, record.stamp);
  json.key("id").integer(static_cast<std::int64_t>(record.visit.id));
  if (record.type == TrackRecord::kStart) {
    write_view(json, record.visit.best_face);
  } else {
    write_summary(json, record.visit);
  }
  write_zones(json, record.visit.zones, false);
  write_attributes(json, record.visit.attributes);
  json.close('}');
  out += '\n';
}

}  // namespace facekit
