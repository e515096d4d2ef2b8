#pragma once

#include <cstdint>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <vector>

namespace facekit {

struct Document;

/// A value in a model's description. Each reader throws an Error that says where in the model a
/// value is missing, of the wrong type or out of range.
class Node {
 public:
  explicit Node(std::shared_ptr<const Document> document);

  bool has(const std::string& key) const;
  Node operator[](const std::string& key) const;
  std::vector<std::string> keys() const;
  std::vector<Node> items(std::size_t least = 1, std::size_t most = 4096) const;

  std::string text() const;
  std::vector<std::string> texts() const;
  bool flag() const;
  int integer(int least, int most) const;
  float number(float least = -1e30F, float most = 1e30F) const;

  /// The length of the array in the data section that this value refers to.
  std::size_t count() const;
  std::vector<float> floats(std::size_t count) const;
  std::vector<std::int8_t> signed_bytes(std::size_t count) const;

  /// Equal for values with equal content, arrays included, in whichever file they are.
  std::string fingerprint() const;

  [[noreturn]] void reject(const std::string& reason) const;

 private:
  friend class NodeBuilder;
  Node(const Node& parent, const nlohmann::json& value, const std::string& step);
  std::span<const char> array(const std::string& type, std::size_t count) const;

  std::shared_ptr<const Document> document_;
  const nlohmann::json* value_;
  std::string path_;
};

}  // namespace facekit
