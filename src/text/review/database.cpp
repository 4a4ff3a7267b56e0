#include "text/review/database.h"

#include <sqlite3.h>

#include "base/error.h"

namespace interlock {

Database::Database(Path path) : path_(std::move(path)), connection_(nullptr, sqlite3_close_v2) {
  constexpr int kPatienceMs = 10'000;  // With another process that is reading or writing.
  sqlite3* opened = nullptr;
  // The path is absolute so that no name, such as ":memory:", has a meaning of its own.
  const int status = sqlite3_open_v2(std::filesystem::absolute(path_).c_str(), &opened, SQLITE_OPEN_READWRITE, nullptr);
  connection_.reset(opened);
  check(status);
  sqlite3_busy_timeout(opened, kPatienceMs);
  // A rollback journal, unlike a write-ahead log, keeps every finished change in the one file, which people copy.
  execute("PRAGMA synchronous = EXTRA; PRAGMA foreign_keys = ON; PRAGMA trusted_schema = OFF");
}

void Database::execute(const char* script) {
  check(sqlite3_exec(connection_.get(), script, nullptr, nullptr, nullptr));
}

void Database::roll_back() { sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr); }

void Database::check(int status) const {
  if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) return;
  const char* cause = sqlite3_errmsg(connection_.get());
  if (status == SQLITE_NOTADB || status == SQLITE_CORRUPT || status == SQLITE_CANTOPEN || status == SQLITE_ERROR)
    throw InputError(Location{path_}, "cannot be read as a review log: {}", cause);
  throw Failure("{}: {}", path_.string(), cause);
}

Database::Rows::Rows(const Database& database, const char* sql)
    : database_(&database), statement_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* prepared = nullptr;
  database.check(sqlite3_prepare_v2(database.connection_.get(), sql, -1, &prepared, nullptr));
  statement_.reset(prepared);
}

void Database::Rows::bind(int place, std::int64_t value) {
  database_->check(sqlite3_bind_int64(statement_.get(), place, value));
}

void Database::Rows::bind(int place, double value) {
  database_->check(sqlite3_bind_double(statement_.get(), place, value));
}

void Database::Rows::bind(int place, std::string_view value) {
  database_->check(sqlite3_bind_text64(statement_.get(), place, value.empty() ? "" : value.data(), value.size(),
                                       SQLITE_TRANSIENT, SQLITE_UTF8));
}

bool Database::Rows::next() {
  const int status = sqlite3_step(statement_.get());
  database_->check(status);
  return status == SQLITE_ROW;
}

std::int64_t Database::Rows::integer(int column) const { return sqlite3_column_int64(statement_.get(), column); }

double Database::Rows::real(int column) const { return sqlite3_column_double(statement_.get(), column); }

bool Database::Rows::is_null(int column) const { return sqlite3_column_type(statement_.get(), column) == SQLITE_NULL; }

std::string Database::Rows::text(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
  return bytes == nullptr ? std::string() : std::string(bytes, sqlite3_column_bytes(statement_.get(), column));
}

}  // namespace interlock
