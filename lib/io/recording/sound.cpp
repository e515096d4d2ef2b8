#include "io/recording/sound.h"

namespace facekit {
namespace {

av::Coder open_coder(const AVCodec* codec, const AVCodecParameters& parameters) {
  av::Coder coder(avcodec_alloc_context3(codec));
  coder->sample_rate = parameters.sample_rate;
  av_channel_layout_copy(&coder->ch_layout, &parameters.ch_layout);
  coder->sample_fmt = AV_SAMPLE_FMT_FLTP;
  coder->time_base = {1, parameters.sample_rate};
  coder->bit_rate = std::int64_t{4} * parameters.sample_rate * parameters.ch_layout.nb_channels;
  coder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  coder->log_level_offset = AV_LOG_TRACE;
  av_opt_set(coder.get(), "aac_coder", "fast", AV_OPT_SEARCH_CHILDREN);
  av::checked(avcodec_open2(coder.get(), codec, nullptr), "the sound cannot be converted", Cause::kData);
  return coder;
}

}  // namespace

SoundConverter::SoundConverter(const TrackFormat& input) : input_(input), output_(input) {
  if (input.codec != TrackFormat::kAac) {
    const av::Parameters parameters = av::parameters_of(input, false);
    decoder_ = open_coder(avcodec_find_decoder(parameters->codec_id), *parameters);
    encoder_ = open_coder(avcodec_find_encoder(AV_CODEC_ID_AAC), *parameters);
    output_.codec = TrackFormat::kAac;
    output_.setup.assign(encoder_->extradata, encoder_->extradata + encoder_->extradata_size);
  }
}

std::vector<Packet> SoundConverter::convert(Packet packet) {
  if (!encoder_) {
    return {std::move(packet)};
  }
  const std::ptrdiff_t channels = input_.channels;
  const std::ptrdiff_t length = encoder_->frame_size;
  std::int64_t start = av_rescale_q(packet.pts.count(), av::kNanosecond, encoder_->time_base) -
                       std::ssize(samples_) / channels;
  const av::Frame frame(av_frame_alloc());
  avcodec_send_packet(decoder_.get(), av::packet_of(packet.bytes).get());
  while (avcodec_receive_frame(decoder_.get(), frame.get()) == 0) {
    const auto* decoded = reinterpret_cast<const std::int16_t*>(frame->data[0]);
    samples_.insert(samples_.end(), decoded, decoded + frame->nb_samples * channels);
  }
  std::vector<Packet> converted;
  for (; std::ssize(samples_) >= length * channels; start += length) {
    av_frame_unref(frame.get());
    frame->format = AV_SAMPLE_FMT_FLTP;
    frame->nb_samples = encoder_->frame_size;
    frame->pts = next_ = std::max(next_ + 1, start);
    av_channel_layout_copy(&frame->ch_layout, &encoder_->ch_layout);
    av::checked(av_frame_get_buffer(frame.get(), 0), "cannot hold the sound", Cause::kNoSpace);
    for (std::ptrdiff_t i = 0; i < length * channels; ++i) {
      reinterpret_cast<float*>(frame->extended_data[i % channels])[i / channels] =
          static_cast<float>(samples_[i]) / 32768;
    }
    samples_.erase(samples_.begin(), samples_.begin() + length * channels);
    encode(frame.get(), converted);
  }
  return converted;
}

std::vector<Packet> SoundConverter::drain() {
  std::vector<Packet> converted;
  if (encoder_) {
    encode(nullptr, converted);
  }
  return converted;
}

void SoundConverter::encode(const AVFrame* frame, std::vector<Packet>& converted) {
  const auto time = [&](std::int64_t samples) {
    return Time(av_rescale_q(samples, encoder_->time_base, av::kNanosecond));
  };
  avcodec_send_frame(encoder_.get(), frame);
  for (const av::OwnedPacket out(av_packet_alloc());
       avcodec_receive_packet(encoder_.get(), out.get()) == 0;) {
    converted.push_back({std::string(out->data, out->data + out->size), time(out->pts), time(out->pts),
                         time(encoder_->frame_size)});
  }
}

}  // namespace facekit
