#pragma once

#include <concepts>
#include <filesystem>
#include <initializer_list>
#include <variant>

#include "model/node.h"

namespace facekit {

/// A value on its way into a model: a scalar, an array, a list, an object or a part of another model.
class Draft {
 public:
  using Fields = std::vector<std::pair<std::string, Draft>>;

  Draft(bool flag) : value_(flag) {}
  Draft(std::integral auto number) : value_(static_cast<std::int64_t>(number)) {}
  Draft(std::floating_point auto number) : value_(static_cast<double>(number)) {}
  Draft(std::string text) : value_(std::move(text)) {}
  Draft(const char* text) : value_(std::string(text)) {}
  Draft(std::vector<float> array) : value_(std::move(array)) {}
  Draft(std::vector<std::int8_t> array) : value_(std::move(array)) {}
  Draft(Node node) : value_(std::move(node)) {}

  static Draft object(Fields fields);
  template <class Item>
  static Draft list(std::vector<Item> items) {
    Draft draft(false);
    draft.value_ = std::vector<Draft>(std::move_iterator(items.begin()), std::move_iterator(items.end()));
    return draft;
  }

  /// Adds a field to an object, or replaces one.
  Draft& set(std::string key, Draft value);

  std::shared_ptr<const Document> document() const;
  Node node() const { return Node(document()); }

 private:
  nlohmann::json place(std::string& data) const;
  static Draft unpack(const Node& node);

  std::variant<bool, std::int64_t, double, std::string, std::vector<float>, std::vector<std::int8_t>, Node,
               std::vector<Draft>, Fields>
      value_;
};

}  // namespace facekit
