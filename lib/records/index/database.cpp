#include "records/index/database.h"

#include <sqlite3.h>

#include "base/scoped.h"

namespace facekit {

std::int64_t Database::Row::number(int column) const { return sqlite3_column_int64(statement, column); }

std::string Database::Row::text(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement, column));
  return {bytes, bytes + sqlite3_column_bytes(statement, column)};
}

Database::Database(const std::string& path) {
  constexpr int kPatienceMilliseconds = 120000;
  sqlite3* opened = nullptr;
  const int status = sqlite3_open(path.empty() ? ":memory:" : path.c_str(), &opened);
  connection_.reset(opened, sqlite3_close_v2);
  check(status);
  sqlite3_busy_timeout(opened, kPatienceMilliseconds);
}

void Database::check(int status) const {
  if (status != SQLITE_OK && status != SQLITE_ROW && status != SQLITE_DONE) {
    const bool damaged = status == SQLITE_CORRUPT || status == SQLITE_NOTADB;
    throw Error(std::string("cannot use the index: ") + sqlite3_errmsg(connection_.get()),
                damaged ? Cause::kData : Cause::kWrite);
  }
}

void Database::script(const char* statements) {
  check(sqlite3_exec(connection_.get(), statements, nullptr, nullptr, nullptr));
}

void Database::run(const std::string& statement, const std::vector<Value>& values,
                   const std::function<void(Row)>& each) {
  auto& prepared = prepared_[statement];
  if (!prepared) {
    sqlite3_stmt* made = nullptr;
    check(sqlite3_prepare_v2(connection_.get(), statement.c_str(), -1, &made, nullptr));
    prepared.reset(made, sqlite3_finalize);
  }
  const Handle<sqlite3_stmt, sqlite3_reset> running(prepared.get());
  for (int place = 1; const Value& value : values) {
    const auto* text = std::get_if<std::string>(&value);
    check(text != nullptr
              ? sqlite3_bind_text64(running.get(), place, text->data(), text->size(), nullptr, SQLITE_UTF8)
              : sqlite3_bind_int64(running.get(), place, std::get<std::int64_t>(value)));
    ++place;
  }
  int status = sqlite3_step(running.get());
  for (; status == SQLITE_ROW; status = sqlite3_step(running.get())) {
    if (each) {
      each({running.get()});
    }
  }
  check(status);
}

std::int64_t Database::number(const std::string& statement, const std::vector<Value>& values) {
  std::int64_t found = 0;
  run(statement, values, [&](Row row) { found = row.number(0); });
  return found;
}

Database Database::copy_in_memory() const {
  Database copy;
  sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
  sqlite3_backup* backup = sqlite3_backup_init(copy.connection_.get(), "main", connection_.get(), "main");
  if (backup != nullptr) {
    sqlite3_backup_step(backup, -1);
    sqlite3_backup_finish(backup);
  }
  return copy;
}

}  // namespace facekit
