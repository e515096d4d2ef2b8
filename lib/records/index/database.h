#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "base/error.h"

struct sqlite3;
struct sqlite3_stmt;

namespace facekit {

/// One connection to SQLite. Its Errors have the cause kData where the file is damaged, and else kWrite.
class Database {
 public:
  using Value = std::variant<std::int64_t, std::string>;

  struct Row {
    std::int64_t number(int column) const;
    std::string text(int column) const;

    sqlite3_stmt* statement;
  };

  /// With no path it is in memory.
  explicit Database(const std::string& path = {});
  /// Several statements, with no values.
  void script(const char* statements);
  /// `each` may run other statements, but not this one.
  void run(const std::string& statement, const std::vector<Value>& values = {},
           const std::function<void(Row)>& each = {});
  /// The first column of the last row, or 0.
  std::int64_t number(const std::string& statement, const std::vector<Value>& values = {});
  Database copy_in_memory() const;

 private:
  void check(int status) const;

  std::shared_ptr<sqlite3> connection_;
  std::map<std::string, std::shared_ptr<sqlite3_stmt>> prepared_;
};

}  // namespace facekit
