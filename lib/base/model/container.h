#pragma once

#include <string>

#include "base/model/builder.h"

// The bytes of a model file; docs/models.md gives the layout.
namespace facekit {

constexpr std::uint32_t kModelVersion = 1;
constexpr std::size_t kMaxModelBytes = std::size_t{1} << 30;

Node decode_model(std::string bytes);
std::string encode_model(const NodeBuilder& model);

/// Judged by its first bytes alone.
bool is_model_or_empty(const std::filesystem::path& path);

}  // namespace facekit
