#include "tools/site/table.h"

#include <algorithm>

#include "base/text.h"

namespace facekit::cli {

void Entry::reject(const char* kind) const { throw Mistake(line_, in_quotes(key_) + " must be " + kind); }

bool Entry::flag() const {
  if (!is_flag()) {
    reject("true or false");
  }
  return node_->as_boolean()->get();
}

double Entry::positive_number() const {
  const double number = node_->value_or(0.0);
  if (!(number > 0 && number < 1e9)) {
    reject("a number above 0");
  }
  return number;
}

std::string Entry::text() const {
  if (!node_->is_string() || node_->as_string()->get().find('\0') != std::string::npos) {
    reject("text in quotes");
  }
  return node_->as_string()->get();
}

std::string Entry::spelt(std::string_view separator) const {
  if (node_->is_array()) {
    std::vector<std::string> parts;
    std::ranges::transform(items(), std::back_inserter(parts), [](const Entry& item) { return item.text(); });
    return joined(parts, separator);
  }
  if (node_->is_number()) {
    return node_->is_integer() ? std::to_string(node_->as_integer()->get())
                               : fixed(node_->as_floating_point()->get(), 9);
  }
  return is_flag() ? (flag() ? "true" : "false") : text();
}

std::vector<Entry> Entry::entries() const {
  if (!is_table()) {
    reject("a table");
  }
  std::vector<Entry> all;
  for (const auto& [name, node] : *node_->as_table()) {
    all.emplace_back(node, std::string(name.str()), name.source().begin.line);
  }
  std::ranges::stable_sort(all, {}, &Entry::line);
  return all;
}

std::map<std::string, Entry> Entry::fields(const std::vector<std::string>& known) const {
  std::map<std::string, Entry> all;
  for (const Entry& entry : entries()) {
    std::string name = lowered(entry.key());
    std::ranges::replace(name, '_', '-');
    if (!known.empty() && std::ranges::count(known, name) == 0) {
      throw unknown_name(entry.line(), (key_.empty() ? "the file" : in_quotes(key_)) + " has no setting",
                         entry.key(), known);
    }
    if (!all.emplace(name, entry).second) {
      throw Mistake(entry.line(), in_quotes(entry.key()) + " is given twice");
    }
  }
  return all;
}

std::vector<Entry> Entry::items() const {
  if (!node_->is_array()) {
    return {*this};
  }
  std::vector<Entry> all;
  for (const toml::node& item : *node_->as_array()) {
    all.emplace_back(item, key_, item.source().begin.line);
  }
  return all;
}

}  // namespace facekit::cli
