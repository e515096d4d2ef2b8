#include "base/model/node.h"

#include <bit>
#include <cstring>

#include "base/error.h"
#include "base/model/document.h"
#include "base/text.h"

namespace facekit {

static_assert(std::endian::native == std::endian::little);

Node::Node(std::shared_ptr<const Document> document)
    : document_(std::move(document)), value_(&document_->description) {}

Node::Node(const Node& parent, const nlohmann::json& value, const std::string& step)
    : document_(parent.document_), value_(&value), path_(parent.path_ + "/" + step) {}

void Node::reject(const std::string& reason) const {
  throw Error((path_.empty() ? "the description" : path_) + " " + reason);
}

bool Node::has(const std::string& key) const { return value_->contains(key); }

Node Node::operator[](const std::string& key) const {
  if (!has(key)) {
    reject("has no " + in_quotes(key));
  }
  return {*this, value_->at(key), key};
}

std::vector<std::string> Node::keys() const {
  if (!value_->is_object()) {
    reject("is not an object");
  }
  std::vector<std::string> keys;
  for (auto entry = value_->begin(); entry != value_->end(); ++entry) {
    keys.push_back(entry.key());
  }
  return keys;
}

std::vector<Node> Node::items(std::size_t least, std::size_t most) const {
  if (!value_->is_array() || value_->size() < least || value_->size() > most) {
    reject("is not a list of " + std::to_string(least) + " to " + std::to_string(most) + " items");
  }
  std::vector<Node> items;
  for (const auto& item : *value_) {
    items.push_back({*this, item, std::to_string(items.size())});
  }
  return items;
}

std::string Node::text() const {
  if (!value_->is_string()) {
    reject("is not text");
  }
  return value_->get<std::string>();
}

std::vector<std::string> Node::texts() const {
  std::vector<std::string> texts;
  for (const Node& item : items()) {
    texts.push_back(item.text());
  }
  return texts;
}

bool Node::flag() const {
  if (!value_->is_boolean()) {
    reject("is not true or false");
  }
  return value_->get<bool>();
}

int Node::integer(int least, int most) const {
  if (!value_->is_number_integer() || value_->get<double>() < least || value_->get<double>() > most) {
    reject("is not a whole number from " + std::to_string(least) + " to " + std::to_string(most));
  }
  return value_->get<int>();
}

float Node::number(float least, float most) const {
  if (!value_->is_number() || value_->get<double>() < least || value_->get<double>() > most) {
    reject("is not a number in its range");
  }
  return value_->get<float>();
}

std::size_t Node::count() const {
  return (*this)["count"].integer(0, static_cast<int>(document_->data.size()));
}

std::span<const char> Node::array(const std::string& type, std::size_t count) const {
  if ((*this)["type"].text() != type || this->count() != count) {
    reject("is not an array of " + std::to_string(count) + " " + type + " values");
  }
  const std::span<const char> data = document_->data;
  const auto rest = data.subspan((*this)["offset"].integer(0, static_cast<int>(data.size())));
  if (count * element_size(type) > rest.size()) {
    reject("reaches past the end of the data");
  }
  return rest.first(count * element_size(type));
}

std::vector<float> Node::floats(std::size_t count) const {
  const auto bytes = array("f32", count);
  std::vector<float> values(count);
  std::ranges::copy(bytes, reinterpret_cast<char*>(values.data()));
  if (!std::ranges::all_of(values, [](float value) { return std::abs(value) < 1e15F; })) {
    reject("holds a value that is not a usable number");
  }
  return values;
}

std::vector<std::int8_t> Node::signed_bytes(std::size_t count) const {
  const auto bytes = array("i8", count);
  return {bytes.begin(), bytes.end()};
}

std::string Node::fingerprint() const {
  std::string parts;
  if (is_array_reference(*value_)) {
    const auto bytes = array((*this)["type"].text(), count());
    return std::to_string(std::hash<std::string_view>()({bytes.data(), bytes.size()}));
  }
  if (value_->is_object()) {
    for (const auto& key : keys()) {
      parts.append(key).append(":").append((*this)[key].fingerprint());
    }
  } else if (value_->is_array()) {
    for (const Node& item : items(0)) {
      parts.append(",").append(item.fingerprint());
    }
  } else {
    parts = value_->dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }
  return std::to_string(std::hash<std::string>()(parts));
}

}  // namespace facekit
