#pragma once

#include <concepts>
#include <filesystem>
#include <initializer_list>
#include <variant>

#include "base/model/node.h"

namespace facekit {

/// A value on its way into a model: a scalar, an array, a list, an object or a part of another model.
class NodeBuilder {
 public:
  using Fields = std::vector<std::pair<std::string, NodeBuilder>>;

  NodeBuilder(bool flag) : value_(flag) {}
  NodeBuilder(std::integral auto number) : value_(static_cast<std::int64_t>(number)) {}
  NodeBuilder(std::floating_point auto number) : value_(static_cast<double>(number)) {}
  NodeBuilder(std::string text) : value_(std::move(text)) {}
  NodeBuilder(const char* text) : value_(std::string(text)) {}
  NodeBuilder(std::vector<float> array) : value_(std::move(array)) {}
  NodeBuilder(std::vector<std::int8_t> array) : value_(std::move(array)) {}
  NodeBuilder(Node node) : value_(std::move(node)) {}

  static NodeBuilder object(Fields fields);
  template <class Item>
  static NodeBuilder list(std::vector<Item> items) {
    NodeBuilder builder(false);
    builder.value_ =
        std::vector<NodeBuilder>(std::move_iterator(items.begin()), std::move_iterator(items.end()));
    return builder;
  }

  /// Adds a field to an object, or replaces one.
  NodeBuilder& set(std::string key, NodeBuilder value);

  std::shared_ptr<const Document> document() const;
  Node node() const { return Node(document()); }

 private:
  nlohmann::json place(std::string& data) const;
  static NodeBuilder unpack(const Node& node);

  std::variant<bool, std::int64_t, double, std::string, std::vector<float>, std::vector<std::int8_t>, Node,
               std::vector<NodeBuilder>, Fields>
      value_;
};

}  // namespace facekit
