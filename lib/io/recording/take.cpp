#include "io/recording/take.h"

#include "io/recording/text_track.h"

namespace facekit {
namespace {

constexpr Time kFlushInterval = std::chrono::milliseconds(400);

}  // namespace

Take::Take(const std::filesystem::path& path, Contents contents, const Packet& key_frame)
    : muxer_(path),
      contents_(std::move(contents)),
      parameter_sets_(contents_.video.codec != TrackFormat::kJpeg ? key_frame.bytes : ""),
      start_(key_frame.pts),
      flushed_(key_frame.dts) {}

void Take::put(Kind kind, Packet packet) {
  if (!muxer_.begun()) {
    early_.emplace_back(kind, std::move(packet));
    return;
  }
  packet.pts -= start_;
  packet.dts -= start_;
  if (kind == kText && !muxer_.matroska()) {
    packet.bytes = mp4_text_sample(packet.bytes);
  }
  muxer_.write(kind == kText && !sound_ ? 1 : kind, std::move(packet));
}

void Take::begin() {
  std::vector<av::Parameters> tracks;
  TrackFormat video = contents_.video;
  video.setup = std::exchange(parameter_sets_, {});
  for (const auto& format :
       {std::optional(video), sound_,
        contents_.text ? std::optional(TrackFormat{TrackFormat::kText}) : std::nullopt}) {
    if (format) {
      tracks.push_back(av::parameters_of(*format, muxer_.matroska()));
    }
  }
  muxer_.begin(tracks, contents_.changing);
  for (auto& [kind, packet] : std::exchange(early_, {})) {
    put(kind, std::move(packet));
  }
}

void Take::add_video(Packet packet) {
  const Time time = packet.dts;
  ++frames_;
  put(kVideo, std::move(packet));
  if (time - flushed_ >= kFlushInterval && (sounds_ > 1 || time - start_ >= contents_.wait_for_sound)) {
    flushed_ = time;
    flush(false);
  }
}

bool Take::add_sound(const TrackFormat& format, Packet packet) {
  if (!muxer_.begun() && !sound_ && packet.pts >= start_) {
    sound_ = format;
  }
  if (packet.pts >= start_ && sound_ == format) {
    ++sounds_;
    put(kSound, std::move(packet));
    return true;
  }
  return packet.pts < start_;
}

void Take::add_text(Time time, const std::string& lines) {
  time = std::max(time, start_);
  if (!contents_.text || lines.empty()) {
    return;
  }
  if (text_ && time <= text_->pts) {
    text_->bytes += lines;
    return;
  }
  // An MP4's samples follow each other without a gap.
  if (text_ || (time > start_ && !muxer_.matroska())) {
    put(kText, text_.value_or(Packet{"", start_, start_}));
  }
  text_ = {lines, time, time, std::chrono::milliseconds(40)};
}

void Take::flush(bool all) {
  if (!muxer_.begun()) {
    begin();
  }
  muxer_.flush(all);
  safe_frames_ = frames_ - (all ? 0 : 1);
}

void Take::finish() {
  if (text_) {
    put(kText, *std::exchange(text_, std::nullopt));
  }
  if (!muxer_.begun()) {
    begin();
  }
  muxer_.finish();
}

}  // namespace facekit
