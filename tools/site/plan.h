#pragma once

#include <filesystem>

#include "io/mqtt_client.h"
#include "records/index/retention.h"

namespace facekit::cli {

/// What runs for one camera, as pieces of a launch line. A camera whose plan is the same is left alone.
struct CameraPlan {
  std::string name;
  std::filesystem::path folder;  ///< of its fragments, or else its single file
  std::string source;
  std::string sub_stream;  ///< the source to analyse, if it is another
  std::string recorder;
  std::string analysis;  ///< empty for none
  bool sound = false;
  std::vector<std::filesystem::path> spools;
  std::filesystem::path snapshots;  ///< their folder, if there are any

  bool operator==(const CameraPlan&) const = default;
};

struct Discovery {
  MqttSettings broker;
  std::string prefix;

  bool operator==(const Discovery&) const = default;
};

struct SitePlan {
  std::filesystem::path folder;  ///< empty for no index and no retention
  std::string listen;
  Retention retention;
  std::optional<Discovery> discovery;
  std::vector<CameraPlan> cameras;
};

/// In a camera's folder. It marks that as ours, and holds the spools and the lock.
constexpr const char* kStateFolder = ".facekit";

/// A camera's name as its folder's, percent-encoded where it must be.
std::string folder_name(const std::string& camera);

/// Which of `count` shards has the camera. One more shard takes its share from all, and moves no other.
unsigned shard_of(const std::string& camera, unsigned count);

}  // namespace facekit::cli
