#include "io/recording/clip.h"

#include "base/text.h"
#include "io/recording/muxer.h"

namespace facekit {
namespace {

class Splicer {
 public:
  Splicer(const std::filesystem::path& path, bool sound) : muxer_(path), sound_(sound) {}

  void add(const Cut& cut) {
    const av::Input input = av::open_input(cut.video);
    const std::vector<int> streams = choose_streams(*input, cut);
    auto next = av::read_packet(*input);
    while (next.first >= 0 && next.first != streams[0]) {
      next = av::read_packet(*input);
    }
    const Time origin = next.second.pts;
    const AVRational tick = input->streams[streams[0]]->time_base;
    av_seek_frame(input.get(), streams[0], av_rescale_q((origin + cut.from).count(), av::kNanosecond, tick),
                  AVSEEK_FLAG_BACKWARD);
    std::optional<Time> shift;
    Time first{};
    for (next = av::read_packet(*input); next.first >= 0; next = av::read_packet(*input)) {
      auto& [stream, packet] = next;
      const bool video = stream == streams[0];
      if (video && !shift && packet.key) {
        shift = end_ ? *end_ - packet.dts : -packet.pts;
        first = packet.pts;
      }
      // Sound is stored up to a second after its picture.
      const Time beyond = cut.to ? packet.dts - origin - *cut.to : Time{};
      if (video && beyond > std::chrono::seconds(1)) {
        break;
      }
      if (shift && packet.pts >= first && beyond <= Time{} && (video || stream == streams.back())) {
        packet.pts += *shift;
        packet.dts += *shift;
        copy(video, std::move(packet));
      }
    }
    clip_.shifts.push_back(origin + shift.value_or(Time{}));
  }

  Clip finish() {
    if (!end_) {
      throw Error("the recording has no frame of that time", Cause::kNotFound);
    }
    muxer_.finish();
    return clip_;
  }

 private:
  /// The video, and the sound if it is like the first cut's.
  std::vector<int> choose_streams(AVFormatContext& input, const Cut& cut) {
    std::vector<int> streams;
    for (const AVMediaType type : {AVMEDIA_TYPE_VIDEO, AVMEDIA_TYPE_AUDIO}) {
      const int found = av_find_best_stream(&input, type, -1, -1, nullptr, 0);
      const AVCodecParameters* format = found >= 0 ? input.streams[found]->codecpar : nullptr;
      if (format != nullptr && !muxer_.begun() && (streams.empty() || sound_)) {
        avcodec_parameters_copy(tracks_.emplace_back(avcodec_parameters_alloc()).get(), format);
      }
      const std::size_t track = streams.size();
      if (format != nullptr && track < tracks_.size() && tracks_[track]->codec_id == format->codec_id &&
          tracks_[track]->sample_rate == format->sample_rate && tracks_[track]->width == format->width) {
        streams.push_back(found);
      } else if (streams.empty()) {
        throw Error(in_quotes(cut.video.string()) + " has no video, or not that of the fragment before it");
      }
    }
    if (!muxer_.begun()) {
      clip_.size = {tracks_[0]->width, tracks_[0]->height};
      muxer_.begin(tracks_, false);
    }
    return streams;
  }

  void copy(bool video, Packet packet) {
    const Time time = packet.dts;
    end_ = video ? time + packet.duration : end_;
    muxer_.write(video ? 0 : 1, std::move(packet));
    if (video && time - flushed_ > std::chrono::seconds(2)) {
      flushed_ = time;
      muxer_.flush();
    }
  }

  Muxer muxer_;
  bool sound_;
  std::vector<av::Parameters> tracks_;
  std::optional<Time> end_;  ///< of the video so far
  Time flushed_{};
  Clip clip_;
};

}  // namespace

Clip write_clip(const std::vector<Cut>& cuts, const std::filesystem::path& path, bool sound) {
  Splicer splicer(path, sound);
  for (const Cut& cut : cuts) {
    splicer.add(cut);
  }
  return splicer.finish();
}

}  // namespace facekit
