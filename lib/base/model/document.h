#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace facekit {

/// A model in memory. An array is `{"type", "offset", "count"}` in the description, and
/// little-endian bytes in `data`.
// NOLINTNEXTLINE(bugprone-exception-escape): the check misreads nlohmann::json's constructor
struct Document {
  nlohmann::json description;
  std::string data;
};

inline bool is_array_reference(const nlohmann::json& value) {
  return value.is_object() && value.contains("offset") && value.contains("count");
}

inline std::size_t element_size(const nlohmann::json& type) { return type == "f32" ? 4 : 1; }

}  // namespace facekit
