#include "io/recording/libav.h"

#include <array>

#include "base/text.h"

namespace facekit::av {
namespace {

constexpr std::array kCodecs{AV_CODEC_ID_H264,    AV_CODEC_ID_HEVC,     AV_CODEC_ID_MJPEG,
                             AV_CODEC_ID_AAC,     AV_CODEC_ID_PCM_ALAW, AV_CODEC_ID_PCM_MULAW,
                             AV_CODEC_ID_MOV_TEXT};

/// MP4's description of plain text: no flags, colours or box, and one style.
constexpr std::string_view kPlainText{
    "\0\0\0\0\1\xff\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\1\0\x12\xff\xff\xff\xff", 30};

}  // namespace

int checked(int status, const std::string& context, Cause cause) {
  if (status >= 0) {
    return status;
  }
  std::array<char, AV_ERROR_MAX_STRING_SIZE> reason{};
  av_strerror(status, reason.data(), reason.size());
  throw Error(context + ": " + reason.data(), status == AVERROR(ENOSPC) ? Cause::kNoSpace : cause);
}

Parameters parameters_of(const TrackFormat& format, bool matroska) {
  const bool text = format.codec == TrackFormat::kText;
  Parameters parameters(avcodec_parameters_alloc());
  parameters->codec_id = text && matroska ? AV_CODEC_ID_SUBRIP : kCodecs.at(format.codec);
  parameters->codec_type = avcodec_get_type(parameters->codec_id);
  parameters->width = format.width;
  parameters->height = format.height;
  parameters->sample_rate = format.rate;
  if (format.channels > 0) {
    av_channel_layout_default(&parameters->ch_layout, format.channels);
  }
  if (const std::string_view setup = text && !matroska ? kPlainText : format.setup; !setup.empty()) {
    parameters->extradata =
        static_cast<std::uint8_t*>(av_mallocz(setup.size() + AV_INPUT_BUFFER_PADDING_SIZE));
    parameters->extradata_size = static_cast<int>(setup.size());
    std::ranges::copy(setup, parameters->extradata);
  }
  return parameters;
}

OwnedPacket packet_of(std::string_view bytes) {
  OwnedPacket packet(av_packet_alloc());
  checked(av_new_packet(packet.get(), static_cast<int>(bytes.size())), "cannot hold a frame",
          Cause::kNoSpace);
  std::ranges::copy(bytes, packet->data);
  return packet;
}

Input open_input(const std::string& path) {
  AVFormatContext* opened = avformat_alloc_context();
  av_opt_set(opened, "format_whitelist", "mov,matroska", 0);
  checked(avformat_open_input(&opened, ("file:" + path).c_str(), nullptr, nullptr),
          "cannot read " + in_quotes(path), Cause::kRead);
  return Input(opened);
}

std::pair<int, Packet> read_packet(AVFormatContext& input) {
  const OwnedPacket packet(av_packet_alloc());
  if (av_read_frame(&input, packet.get()) < 0 || (packet->flags & AV_PKT_FLAG_CORRUPT) != 0) {
    return {-1, {}};
  }
  const auto time = [&](std::int64_t ticks) {
    return Time(av_rescale_q(ticks, input.streams[packet->stream_index]->time_base, kNanosecond));
  };
  return {packet->stream_index,
          {std::string(packet->data, packet->data + packet->size), time(packet->pts),
           time(packet->dts != AV_NOPTS_VALUE ? packet->dts : packet->pts), time(packet->duration),
           (packet->flags & AV_PKT_FLAG_KEY) != 0}};
}

int reordering(TrackFormat::Codec codec, std::string_view key_frame) {
  const AVCodec* decoder = avcodec_find_decoder(kCodecs.at(codec));
  const Coder coder(avcodec_alloc_context3(decoder));
  coder->log_level_offset = AV_LOG_TRACE;
  coder->skip_loop_filter = AVDISCARD_ALL;
  if (decoder != nullptr && avcodec_open2(coder.get(), decoder, nullptr) == 0) {
    avcodec_send_packet(coder.get(), packet_of(key_frame).get());
  }
  return coder->has_b_frames;
}

}  // namespace facekit::av
