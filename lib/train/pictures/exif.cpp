#include "train/pictures/exif.h"

#include <libexif/exif-data.h>
#include <webp/demux.h>

#include <string>

#include "base/scoped.h"

namespace facekit {
namespace {

const unsigned char* bytes_at(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

constexpr std::string_view kExifMark("Exif\0\0", 6);

/// Of Exif data that starts with its mark.
Orientation exif_orientation(std::string_view block) {
  using enum Orientation;
  constexpr std::array kByTag{kIdentity,  kIdentity,  kMirror,     kTurnHalf, kFlip,
                              kTranspose, kTurnRight, kTransverse, kTurnLeft};
  const Handle<ExifData, exif_data_unref> exif(exif_data_new_from_data(bytes_at(block), block.size()));
  const ExifEntry* entry =
      exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) {
    return kIdentity;
  }
  const std::size_t tag = exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
  return kByTag[tag < kByTag.size() ? tag : 0];
}

}  // namespace

// libexif gives up at segments that it does not expect before its own, such as XMP.
Orientation jpeg_orientation(std::string_view file) {
  constexpr unsigned char kApplication1 = 0xE1;
  constexpr unsigned char kStartOfScan = 0xDA;
  const unsigned char* bytes = bytes_at(file);
  for (std::size_t at = 2; at + 4 < file.size() && bytes[at + 1] != kStartOfScan;
       at += 2 + (bytes[at + 2] << 8 | bytes[at + 3])) {
    if (bytes[at + 1] == kApplication1 && file.substr(at + 4).starts_with(kExifMark)) {
      return exif_orientation(file.substr(at + 4));
    }
  }
  return Orientation::kIdentity;
}

Orientation webp_orientation(std::string_view file) {
  const WebPData data{bytes_at(file), file.size()};
  const Handle<WebPDemuxer, WebPDemuxDelete> parts(WebPDemux(&data));
  WebPChunkIterator found{};
  if (WebPDemuxGetChunk(parts.get(), "EXIF", 1, &found) == 0) {
    return Orientation::kIdentity;
  }
  const std::string block(reinterpret_cast<const char*>(found.chunk.bytes), found.chunk.size);
  return exif_orientation(block.starts_with(kExifMark) ? block : std::string(kExifMark) + block);
}

}  // namespace facekit
