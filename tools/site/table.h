#pragma once

#include <toml++/toml.h>

#include "tools/site/settings.h"

namespace facekit::cli {

/// A value in a site's file. Keys count as the same whatever their letter case, and with - or _. Each
/// accessor throws a Mistake if the value is of another kind.
class Entry {
 public:
  Entry(const toml::node& node, std::string key, unsigned line)
      : node_(&node), key_(std::move(key)), line_(line) {}

  const std::string& key() const { return key_; }
  unsigned line() const { return line_; }
  bool is_flag() const { return node_->is_boolean(); }
  bool is_table() const { return node_->is_table(); }
  bool flag() const;
  double positive_number() const;
  std::string text() const;
  /// Any plain value as text, and a list of them with `separator` between.
  std::string spelt(std::string_view separator) const;

  /// A table's entries in the order of their lines, with their keys as written.
  std::vector<Entry> entries() const;
  /// By their keys in lower case with -. If `known` is given, any other key is a mistake.
  std::map<std::string, Entry> fields(const std::vector<std::string>& known = {}) const;
  /// Those of a list, or else itself.
  std::vector<Entry> items() const;

 private:
  [[noreturn]] void reject(const char* kind) const;

  const toml::node* node_;
  std::string key_;
  unsigned line_;
};

}  // namespace facekit::cli
