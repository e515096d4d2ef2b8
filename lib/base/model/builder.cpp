#include "base/model/builder.h"

#include "base/model/document.h"

namespace facekit {
namespace {

template <class Value>
nlohmann::json place_array(const char* type, const std::vector<Value>& array, std::string& data) {
  nlohmann::json reference{{"type", type}, {"offset", data.size()}, {"count", array.size()}};
  data.append(reinterpret_cast<const char*>(array.data()), array.size() * sizeof(Value));
  return reference;
}

}  // namespace

NodeBuilder NodeBuilder::object(Fields fields) {
  NodeBuilder builder(false);
  builder.value_ = std::move(fields);
  return builder;
}

NodeBuilder& NodeBuilder::set(std::string key, NodeBuilder value) {
  if (const auto* node = std::get_if<Node>(&value_)) {
    *this = unpack(*node);
  }
  std::get<Fields>(value_).emplace_back(std::move(key), std::move(value));
  return *this;
}

NodeBuilder NodeBuilder::unpack(const Node& node) {
  if (is_array_reference(*node.value_)) {
    return node["type"].text() == "f32" ? NodeBuilder(node.floats(node.count()))
                                        : NodeBuilder(node.signed_bytes(node.count()));
  }
  if (node.value_->is_array()) {
    return list(node.items(0));
  }
  Fields fields;
  for (const auto& key : node.keys()) {
    fields.emplace_back(key, node[key]);
  }
  return object(std::move(fields));
}

nlohmann::json NodeBuilder::place(std::string& data) const {
  return std::visit(
      [&]<class Value>(const Value& value) {
        nlohmann::json result;
        if constexpr (std::same_as<Value, std::vector<float>>) {
          result = place_array("f32", value, data);
        } else if constexpr (std::same_as<Value, std::vector<std::int8_t>>) {
          result = place_array("i8", value, data);
        } else if constexpr (std::same_as<Value, Node>) {
          result = value.value_->is_structured() ? unpack(value).place(data) : *value.value_;
        } else if constexpr (std::same_as<Value, std::vector<NodeBuilder>>) {
          result = nlohmann::json::array();
          for (const NodeBuilder& item : value) {
            result.push_back(item.place(data));
          }
        } else if constexpr (std::same_as<Value, Fields>) {
          result = nlohmann::json::object();
          for (const auto& [key, field] : value) {
            result[key] = field.place(data);
          }
        } else {
          result = value;
        }
        return result;
      },
      value_);
}

std::shared_ptr<const Document> NodeBuilder::document() const {
  auto document = std::make_shared<Document>();
  document->description = place(document->data);
  return document;
}

}  // namespace facekit
