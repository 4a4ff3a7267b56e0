#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "base/files.h"

struct sqlite3;
struct sqlite3_stmt;

namespace interlock {

// A connection to an SQLite file, for one thread at a time. A file that is damaged or is no database throws an
// InputError, and any other fault a Failure.
class Database {
 public:
  // A statement whose parameters are bound. It must not outlive its database.
  class Rows {
   public:
    // Moves to the next row; false at the end.
    bool next();
    std::int64_t integer(int column) const;
    double real(int column) const;
    std::string text(int column) const;
    bool is_null(int column) const;

   private:
    friend Database;
    Rows(const Database& database, const char* sql);
    void bind(int place, std::int64_t value);
    void bind(int place, double value);
    void bind(int place, std::string_view value);

    const Database* database_;
    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
  };

  // The file must exist.
  explicit Database(Path path);

  const Path& path() const { return path_; }

  template <class... Values>
  Rows query(const char* sql, const Values&... values) const {
    Rows rows(*this, sql);
    [[maybe_unused]] int place = 0;
    (rows.bind(++place, values), ...);
    return rows;
  }

  // The first cell of the first row, or 0 if there is none.
  template <class... Values>
  std::int64_t number(const char* sql, const Values&... values) const {
    Rows rows = query(sql, values...);
    return rows.next() ? rows.integer(0) : 0;
  }

  void execute(const char* script);

  // All that `change` writes is on the disk when this returns, or none of it if this throws.
  void transact(const auto& change) {
    execute("BEGIN IMMEDIATE");
    try {
      change();
      execute("COMMIT");
    } catch (...) {
      roll_back();
      throw;
    }
  }

 private:
  void check(int status) const;
  void roll_back();

  Path path_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

}  // namespace interlock
