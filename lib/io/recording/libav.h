#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>
}

#include "base/error.h"
#include "base/scoped.h"
#include "io/recording/packet.h"

// FFmpeg's objects and times in our terms.
namespace facekit::av {

template <class Object, void (*kFree)(Object**)>
void release(Object* object) {
  kFree(&object);
}

using Parameters = Handle<AVCodecParameters, release<AVCodecParameters, avcodec_parameters_free>>;
using Coder = Handle<AVCodecContext, release<AVCodecContext, avcodec_free_context>>;
using OwnedPacket = Handle<AVPacket, release<AVPacket, av_packet_free>>;
using Frame = Handle<AVFrame, release<AVFrame, av_frame_free>>;
using Input = Handle<AVFormatContext, release<AVFormatContext, avformat_close_input>>;

constexpr AVRational kNanosecond{1, 1000000000};

/// Returns a status that is not negative, and throws for any other.
int checked(int status, const std::string& context, Cause cause);
Parameters parameters_of(const TrackFormat& format, bool matroska);
/// A padded copy, as decoders need it.
OwnedPacket packet_of(std::string_view bytes);
/// Opens an MP4 or Matroska file.
Input open_input(const std::string& path);
/// The next packet and its stream; -1 at the end.
std::pair<int, Packet> read_packet(AVFormatContext& input);

/// By how many frames an H.264 or H.265 stream that starts with this key frame is stored out of order.
int reordering(TrackFormat::Codec codec, std::string_view key_frame);

}  // namespace facekit::av
