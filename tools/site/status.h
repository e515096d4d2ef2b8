#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace facekit::cli {

struct BrokerStatus {
  std::uint64_t connected = 0;
  std::uint64_t published = 0;
  std::uint64_t dropped = 0;
  std::uint64_t waiting = 0;
};

/// What a camera's elements say of themselves. Totals count from the start of its pipeline.
struct CameraStatus {
  /// What is wrong just now, in words.
  std::vector<std::string> problems() const;

  std::string name;
  bool up = false;
  std::string cause;  ///< of being down
  std::uint64_t outages = 0;
  std::uint64_t frames = 0;
  double frame_rate = 0;
  std::uint64_t recorded = 0;
  std::uint64_t lost = 0;
  bool recording_fails = false;

  bool analysed = false;  ///< whether it is meant to be
  bool settled = false;   ///< it has been up for long enough to judge its rates
  std::string sub_stream_fault;
  double offered_rate = 0;  ///< of the stream that is analysed
  std::uint64_t analysed_frames = 0;
  double analysed_rate = 0;
  std::uint64_t analysis_failures = 0;
  double lateness = 0;
  bool black = false;
  bool frozen = false;
  std::uint64_t present = 0;  ///< open tracks
  std::uint64_t visits = 0;
  std::map<std::pair<std::string, std::string>, std::uint64_t> crossings;  ///< by line and direction
  std::map<std::string, BrokerStatus> brokers;
};

struct DiskStatus {
  std::vector<std::string> problems() const;

  std::uintmax_t capacity = 0;  ///< 0 if it is not known
  std::uintmax_t available = 0;
  std::uintmax_t stored = 0;
  std::uint64_t deleted = 0;
  std::string fault;  ///< of the index or of retention
};

struct SiteStatus {
  std::vector<CameraStatus> cameras;
  DiskStatus disk;
};

/// In Prometheus's text format.
std::string metrics_of(const SiteStatus& site);
/// As JSON, and whether all is well.
std::pair<std::string, bool> health_of(const SiteStatus& site);

}  // namespace facekit::cli
