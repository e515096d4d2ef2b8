#include "io/recording/muxer.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/text.h"

namespace facekit {
namespace {

/// What lies between two flushes then reaches the file in one call, which a kill does not split.
constexpr int kBufferBytes = 2 << 20;

}  // namespace

int Muxer::store(std::span<const std::uint8_t> bytes) {
  file_ = file_ >= 0 ? file_ : open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  for (auto rest = bytes; !rest.empty();) {
    const ssize_t written = file_ >= 0 ? ::write(file_, rest.data(), rest.size()) : -1;
    if (written < 0 && errno != EINTR) {
      return AVERROR(errno);
    }
    rest = rest.subspan(std::max<ssize_t>(written, 0));
  }
  return static_cast<int>(bytes.size());
}

Muxer::~Muxer() {
  if (output_ != nullptr) {
    av_freep(static_cast<void*>(&output_->pb->buffer));
    avio_context_free(&output_->pb);
    avformat_free_context(output_);
  }
  if (file_ >= 0 && close(file_) == 0 && whole_ == 0) {
    unlink(path_.c_str());
  }
}

bool Muxer::matroska() const { return lowered(path_.extension().string()) == ".mkv"; }

void Muxer::check(int status) {
  status = output_->pb->error < 0 ? output_->pb->error : status;
  if (status < 0) {
    closed_ = true;
    std::ignore = ftruncate(file_, whole_);
    av::checked(status, "cannot write " + in_quotes(path_.string()), Cause::kWrite);
  }
}

void Muxer::begin(const std::vector<av::Parameters>& tracks, bool changing) {
  av::checked(avformat_alloc_output_context2(&output_, nullptr, matroska() ? "matroska" : "mp4", nullptr),
              "FFmpeg lacks the container", Cause::kPipeline);
  // The bytes are const from FFmpeg 7 on.
  const auto write_bytes = [](void* self, auto* bytes, int count) -> int {
    return static_cast<Muxer*>(self)->store({bytes, static_cast<std::size_t>(count)});
  };
  const auto seek_to = [](void* self, std::int64_t offset, int whence) -> std::int64_t {
    return whence == SEEK_SET ? lseek(static_cast<Muxer*>(self)->file_, offset, whence) : -1;
  };
  output_->pb = avio_alloc_context(static_cast<unsigned char*>(av_malloc(kBufferBytes)), kBufferBytes, 1,
                                   this, nullptr, write_bytes, seek_to);
  output_->flush_packets = 0;
  for (const av::Parameters& track : tracks) {
    AVStream* stream = avformat_new_stream(output_, nullptr);
    avcodec_parameters_copy(stream->codecpar, track.get());
    // Apple's players need hvc1, which keeps the parameter sets in the header alone.
    const bool fixed_h265 = track->codec_id == AV_CODEC_ID_HEVC && !changing && !matroska();
    stream->codecpar->codec_tag = fixed_h265 ? MKTAG('h', 'v', 'c', '1') : 0;
    stream->codecpar->frame_size = track->codec_id == AV_CODEC_ID_AAC ? 1024 : 0;
    stream->time_base = {1, track->sample_rate > 0 ? track->sample_rate : 90000};
  }
  if (!matroska()) {
    av_opt_set(output_->priv_data, "movflags", "frag_custom+delay_moov+default_base_moof", 0);
  }
  tracks_.resize(tracks.size());
  check(avformat_write_header(output_, nullptr));
  // FFmpeg pads an MP4's text up to the video's time, which would displace records, since they come later. It
  // has chosen the track's type by now, and leaves any other kind of text alone.
  for (AVStream* stream : std::span(output_->streams, output_->nb_streams)) {
    AVCodecID& codec = stream->codecpar->codec_id;
    codec = codec == AV_CODEC_ID_MOV_TEXT ? AV_CODEC_ID_TEXT : codec;
  }
}

void Muxer::send(std::size_t track, std::optional<Time> end) {
  auto& [waiting, next_dts] = tracks_[track];
  if (!waiting) {
    return;
  }
  const Packet source = *std::exchange(waiting, std::nullopt);
  const auto ticks = [&](Time time) {
    return av_rescale_q(time.count(), av::kNanosecond, output_->streams[track]->time_base);
  };
  const av::OwnedPacket packet = av::packet_of(source.bytes);
  packet->stream_index = static_cast<int>(track);
  packet->flags = source.key ? AV_PKT_FLAG_KEY : 0;
  packet->dts = std::max(ticks(source.dts), next_dts);
  packet->pts = std::max(ticks(source.pts), packet->dts);
  packet->duration =
      std::max<std::int64_t>(1, ticks(end.value_or(source.dts + source.duration)) - packet->dts);
  next_dts = packet->dts + packet->duration;
  check(av_write_frame(output_, packet.get()));
}

void Muxer::write(std::size_t track, Packet packet) {
  if (!closed_) {
    send(track, packet.dts);
    tracks_[track].waiting = std::move(packet);
  }
}

void Muxer::flush(bool all) {
  if (all && !closed_ && begun()) {
    send(0, {});
  }
  if (closed_ || !begun() || tracks_[0].next_dts == INT64_MIN) {
    return;
  }
  // The first flush of an MP4 writes its header alone.
  for (int round = whole_ == 0 ? 0 : 1; round < 2; ++round) {
    check(av_write_frame(output_, nullptr));
  }
  avio_flush(output_->pb);
  check(0);
  whole_ = avio_tell(output_->pb);
}

void Muxer::finish() {
  for (std::size_t track = 0; !closed_ && track < tracks_.size(); ++track) {
    send(track, {});
  }
  flush();
  if (!std::exchange(closed_, true) && whole_ > 0) {
    check(av_write_trailer(output_));
  }
}

}  // namespace facekit
