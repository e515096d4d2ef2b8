#pragma once

#include <gst/gst.h>

#include <string>

namespace facekit::gst {

inline std::string bytes_in(GstBuffer* buffer) {
  std::string bytes(gst_buffer_get_size(buffer), '\0');
  gst_buffer_extract(buffer, 0, bytes.data(), bytes.size());
  return bytes;
}

}  // namespace facekit::gst
