#pragma once

#include <algorithm>
#include <pugixml.hpp>

#include "base/text.h"

namespace facekit {

/// Users' text as XML can hold it: valid UTF-8, with no control characters or non-characters.
inline std::string xml_text(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
  for (const char* forbidden : {"\uFFFE", "\uFFFF"}) {
    for (auto at = text.find(forbidden); at != std::string::npos; at = text.find(forbidden, at)) {
      text.replace(at, 3, "\uFFFD");
    }
  }
  return valid_utf8(text);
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
