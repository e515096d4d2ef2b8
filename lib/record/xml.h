#pragma once

#include <glib.h>

#include <algorithm>
#include <memory>
#include <pugixml.hpp>
#include <string>

namespace facekit {

/// Users' text as XML can hold it: valid UTF-8, with no control characters.
inline std::string xml_text(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
  return std::unique_ptr<gchar, decltype(&g_free)>(g_utf8_make_valid(text.c_str(), -1), g_free).get();
}

inline std::string serialised(const pugi::xml_document& document, unsigned flags) {
  struct Writer : pugi::xml_writer {
    void write(const void* data, std::size_t size) override {
      text.append(static_cast<const char*>(data), size);
    }
    std::string text;
  } writer;
  document.save(writer, "", flags | pugi::format_raw, pugi::encoding_utf8);
  return std::move(writer.text);
}

}  // namespace facekit
