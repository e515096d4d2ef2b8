#include "base/model/container.h"

#include <libdeflate.h>

#include <array>
#include <cstring>
#include <fstream>
#include <numeric>

#include "base/error.h"
#include "base/model/document.h"

namespace facekit {
namespace {

constexpr std::string_view kMagic = "FACEKIT\n";
constexpr std::size_t kMaxDescriptionBytes = std::size_t{16} << 20;
constexpr int kMaxDepth = 32;

struct Preamble {
  std::array<char, kMagic.size()> magic{};
  std::uint32_t version = kModelVersion;
  std::uint32_t checksum = 0;
  std::uint64_t description_bytes = 0;
  std::uint64_t data_bytes = 0;
};
static_assert(sizeof(Preamble) == 32);

std::uint32_t checksum(std::string_view bytes) { return libdeflate_crc32(0, bytes.data(), bytes.size()); }

Preamble read_preamble(std::string_view bytes) {
  if (bytes.empty()) {
    throw Error("the file is empty");
  }
  if (!bytes.starts_with(kMagic)) {
    throw Error("it is not a facekit model");
  }
  Preamble preamble;
  std::memcpy(&preamble, bytes.data(), std::min(bytes.size(), sizeof preamble));
  if (preamble.version != kModelVersion) {
    throw Error("it has format version " + std::to_string(preamble.version) +
                ", and this release reads version " + std::to_string(kModelVersion));
  }
  const auto body = bytes.substr(std::min(bytes.size(), sizeof preamble));
  if (body.empty() || preamble.description_bytes > body.size() ||
      preamble.data_bytes > body.size() - preamble.description_bytes) {
    throw Error("the file is truncated");
  }
  if (preamble.description_bytes + preamble.data_bytes != body.size() ||
      checksum(body) != preamble.checksum) {
    throw Error("the file is damaged: its checksum does not match");
  }
  if (preamble.description_bytes > kMaxDescriptionBytes) {
    throw Error("its description is larger than the limit of 16 MiB");
  }
  return preamble;
}

/// Arrays that shared their bytes could make a small file take any amount of memory.
double claimed_bytes(const nlohmann::json& value) {
  if (is_array_reference(value) && value["count"].is_number_unsigned()) {
    return value["count"].get<double>();
  }
  const auto add = [](double sum, const nlohmann::json& part) { return sum + claimed_bytes(part); };
  return value.is_structured() ? std::accumulate(value.begin(), value.end(), 0.0, add) : 0;
}

}  // namespace

Node decode_model(std::string bytes) {
  const Preamble preamble = read_preamble(bytes);
  const auto shallow = [](int depth, auto, auto&) {
    return depth < kMaxDepth ? true : throw Error("its description is nested too deeply");
  };
  auto document = std::make_shared<Document>();
  document->description = nlohmann::json::parse(
      std::string_view(bytes).substr(sizeof preamble, preamble.description_bytes), shallow, false);
  if (document->description.is_discarded()) {
    throw Error("its description is not JSON");
  }
  if (claimed_bytes(document->description) > static_cast<double>(preamble.data_bytes)) {
    throw Error("its arrays are longer than its data");
  }
  document->data = std::move(bytes.erase(0, sizeof preamble + preamble.description_bytes));
  return Node(std::move(document));
}

bool is_model_or_empty(const std::filesystem::path& path) {
  std::string start(kMagic.size(), '\0');
  return is_regular_file(path) &&
         (is_empty(path) || (std::ifstream(path).read(start.data(), kMagic.size()) && start == kMagic));
}

std::string encode_model(const NodeBuilder& model) {
  const auto document = model.document();
  const std::string description =
      document->description.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  std::string bytes = std::string(sizeof(Preamble), '\0') + description + document->data;
  if (bytes.size() > kMaxModelBytes) {
    throw Error("the model is larger than the limit of 1024 MiB");
  }
  Preamble preamble{.checksum = checksum(std::string_view(bytes).substr(sizeof(Preamble))),
                    .description_bytes = description.size(),
                    .data_bytes = document->data.size()};
  kMagic.copy(preamble.magic.data(), kMagic.size());
  std::memcpy(bytes.data(), &preamble, sizeof preamble);
  return bytes;
}

}  // namespace facekit
