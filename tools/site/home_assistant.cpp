#include "tools/site/home_assistant.h"

#include <glib.h>

#include <nlohmann/json.hpp>

#include "base/scoped.h"
#include "base/text.h"

namespace facekit::cli {
namespace {

struct Sensor {
  const char* component;
  const char* field;  ///< of the state
  const char* name;
  const char* kind;  ///< a binary sensor's device class, or another's state class
};

constexpr auto kSensors = std::to_array<Sensor>({
    {"binary_sensor", "occupied", "Occupancy", "occupancy"},
    {"binary_sensor", "up", "Camera", "connectivity"},
    {"binary_sensor", "faulty", "Problem", "problem"},
    {"sensor", "visitors", "Visitors", "measurement"},
    {"sensor", "visits", "Visits", "total_increasing"},
    {"sensor", "in", "Crossings in", "total_increasing"},
    {"sensor", "out", "Crossings out", "total_increasing"},
});

MqttSettings with_own_id(MqttSettings broker, const std::string& shard) {
  broker.client_id += broker.client_id.empty() ? "" : "-site" + shard;
  return broker;
}

std::string state_of(const CameraStatus& camera) {
  const auto on_off = [](bool on) { return on ? "ON" : "OFF"; };
  std::map<std::string, std::uint64_t> crossings;
  for (const auto& [way, count] : camera.crossings) {
    crossings[way.second] += count;
  }
  return nlohmann::json{{"source", camera.name},      {"occupied", on_off(camera.present > 0)},
                        {"up", on_off(camera.up)},    {"faulty", on_off(!camera.problems().empty())},
                        {"visitors", camera.present}, {"visits", camera.visits},
                        {"in", crossings["in"]},      {"out", crossings["out"]}}
      .dump();
}

}  // namespace

HomeAssistant::HomeAssistant(Discovery discovery, const std::string& shard)
    : discovery_(std::move(discovery)),
      shard_(shard),
      publisher_(with_own_id(discovery_.broker, shard), shard, "site", outbox_) {
  outbox_->set_capacity(100000);
}

std::string HomeAssistant::state_topic(const std::string& camera) const {
  return topic_of_source(discovery_.broker.topic + "/state", camera);
}

void HomeAssistant::announce(const std::string& camera, bool present) {
  const std::string of_all = discovery_.broker.topic + "/availability";
  const std::string availability = shard_.empty() ? of_all : topic_of_source(of_all, shard_);
  // An id has only letters, digits, - and _.
  const Handle<gchar, g_free> digest(
      g_compute_checksum_for_string(G_CHECKSUM_SHA256, state_topic(camera).c_str(), -1));
  std::string device = "facekit_" + camera + "_" + std::string(digest.get(), 8);
  g_strcanon(device.data(), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-", '_');
  for (const auto& [component, field, name, kind] : kSensors) {
    const nlohmann::json sensor{
        {"name", name},
        {"unique_id", device + "_" + field},
        {"state_topic", state_topic(camera)},
        {"value_template", std::string("{{ value_json['") + field + "'] }}"},
        {"availability_topic", availability},
        {std::string_view(component) == "sensor" ? "state_class" : "device_class", kind},
        {"device",
         {{"identifiers", {device}},
          {"name", camera},
          {"model", "gst-facekit"},
          {"sw_version", FACEKIT_VERSION}}}};
    outbox_->put({camera, present ? sensor.dump() : "",
                  joined({discovery_.prefix, component, device, field, "config"}, "/")});
  }
}

void HomeAssistant::show(const std::vector<CameraStatus>& cameras) {
  outbox_->take_faults();  // the cameras' own sinks report the same broker
  if (outbox_->connected == 0) {
    return;
  }
  // A broker that was restarted may have forgotten what it retained.
  if (const std::uint64_t connection = outbox_->connections;
      std::exchange(connection_, connection) != connection) {
    states_.clear();
  }
  for (const CameraStatus& camera : cameras) {
    const auto [sent, is_new] = states_.try_emplace(camera.name);
    if (is_new) {
      announce(camera.name, true);
    }
    if (const std::string state = state_of(camera); std::exchange(sent->second, state) != state) {
      outbox_->put({camera.name, state, state_topic(camera.name)});
    }
  }
}

void HomeAssistant::withdraw(const std::string& camera) {
  states_.erase(camera);
  announce(camera, false);
  outbox_->put({camera, "", state_topic(camera)});
}

}  // namespace facekit::cli
