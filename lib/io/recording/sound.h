#pragma once

#include <vector>

#include "io/recording/libav.h"

namespace facekit {

/// Turns a camera's G.711 into AAC, which MP4 can hold. AAC passes as it is.
class SoundConverter {
 public:
  explicit SoundConverter(const TrackFormat& input);

  const TrackFormat& input() const { return input_; }
  const TrackFormat& output() const { return output_; }
  std::vector<Packet> convert(Packet packet);
  /// What the encoder still holds. It takes nothing more after this.
  std::vector<Packet> drain();

 private:
  void encode(const AVFrame* frame, std::vector<Packet>& converted);

  TrackFormat input_;
  TrackFormat output_;
  av::Coder decoder_;
  av::Coder encoder_;
  std::vector<std::int16_t> samples_;  ///< that do not yet fill a frame
  std::int64_t next_ = 0;              ///< the earliest time for the next frame, in samples
};

}  // namespace facekit
