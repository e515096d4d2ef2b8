#pragma once

#include <atomic>
#include <memory>

#include "io/recording/packet.h"
#include "io/sidecars.h"

namespace facekit {

class SoundConverter;
class Take;

struct RecordingSettings {
  /// Whether all goes into one file, with the records as its text track.
  bool single() const;

  std::filesystem::path location;
  Time fragment{};
  bool sound = false;
};

/// A camera's video, sound and records on their way to the disk. Any thread may call it, and times are
/// running times. After an Error, a folder is tried again at the next key frame; a single file is not.
class Recording {
 public:
  explicit Recording(RecordingSettings settings);
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;
  ~Recording();

  bool single() const { return settings_.single(); }
  void add_video(const TrackFormat& format, Packet packet);
  void add_sound(const TrackFormat& format, Packet packet);
  void expect_no_sound();
  /// For a single file, before the first frame. The records may then go on after `end`.
  void expect_records();
  void add_records(Time time, Sidecars::Render render);
  /// The camera is away.
  void pause();
  /// Of the video and the sound.
  void end();

  struct Counts {
    std::atomic<std::uint64_t> frames = 0;   ///< that are on the disk
    std::atomic<std::uint64_t> lost = 0;     ///< that could not be written
    std::atomic<std::uint64_t> failing = 0;  ///< 1 from an Error until video is written again
  };
  const std::shared_ptr<Counts> counts = std::make_shared<Counts>();

 private:
  /// Counts what `action` got on the disk, or lost with the file.
  void attempt(const std::function<void()>& action);
  void finish_previous();
  void retire_take();
  void finish_take();
  void place_sound(const TrackFormat& format, Packet packet);
  void open_take(const TrackFormat& format, const Packet& key_frame);
  std::filesystem::path new_name();
  void begin_sidecar(const std::filesystem::path& video, Time start);

  const RecordingSettings settings_;
  std::mutex mutex_;                ///< guards the rest
  std::unique_ptr<Take> previous_;  ///< its last sound comes after the next one's first frame
  std::unique_ptr<Take> take_;
  std::uint64_t counted_ = 0;  ///< of its frames
  int files_ = 0;
  bool outgrown_ = false;     ///< it cannot hold the sound
  bool unannounced_ = false;  ///< its sidecar has not begun
  std::unique_ptr<SoundConverter> sound_;
  bool silent_ = false;
  std::deque<Packet> early_sound_;
  bool records_ = false;
  std::vector<std::pair<Time, Sidecars::Render>> early_records_;
  Sidecars sidecars_;
  std::optional<Time> sidecar_start_;
  Time video_end_{};  ///< of the video beside that sidecar
};

}  // namespace facekit
