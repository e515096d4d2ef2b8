// A text sample of an MP4 starts with its length in 16 bits, which a crowd's records overflow. The sample is
// stored whole all the same, so its own size counts then.
#include "io/recording/text_track.h"

#include <fstream>

#include "base/text.h"
#include "io/recording/libav.h"

namespace facekit {
namespace {

constexpr std::size_t kLongestText = 0xFFFF;

bool is_container(const std::string& path) {
  std::string start(8, '\0');
  std::ifstream(path).read(start.data(), std::ssize(start));
  return start.starts_with("\x1a\x45\xdf\xa3") || start.ends_with("ftyp");
}

std::string_view text_of_mp4_sample(std::string_view sample) {
  if (sample.size() < 2) {
    return {};
  }
  const std::size_t stated =
      256U * static_cast<std::uint8_t>(sample[0]) + static_cast<std::uint8_t>(sample[1]);
  return sample.substr(2, sample.size() - 2 > kLongestText ? sample.size() : stated);
}

Archive read_track(const std::string& path) {
  const av::Input input = av::open_input(path);
  const AVStream* text = nullptr;
  for (AVStream* stream : std::span(input->streams, input->nb_streams)) {
    text = text == nullptr && stream->codecpar->codec_type == AVMEDIA_TYPE_SUBTITLE ? stream : text;
    stream->discard = stream == text ? AVDISCARD_NONE : AVDISCARD_ALL;
  }
  if (text == nullptr) {
    throw Error("it has no text track");
  }
  Archive archive;
  for (auto next = av::read_packet(*input); next.first >= 0; next = av::read_packet(*input)) {
    if (const auto& [stream, packet] = next; stream == text->index) {
      const bool mp4 = text->codecpar->codec_id == AV_CODEC_ID_MOV_TEXT;
      archive.add(mp4 ? text_of_mp4_sample(packet.bytes) : packet.bytes, packet.pts);
    }
  }
  return archive;
}

}  // namespace

std::string mp4_text_sample(const std::string& lines) {
  const std::size_t stated = std::min(lines.size(), kLongestText);
  return std::string{static_cast<char>(stated >> 8), static_cast<char>(stated & 0xFF)} + lines;
}

Archive read_archive(const std::string& path) {
  if (!is_container(path)) {
    return Archive(path);
  }
  try {
    return read_track(path);
  } catch (const Error& error) {
    throw error.within("cannot read the records in " + in_quotes(path));
  }
}

}  // namespace facekit
