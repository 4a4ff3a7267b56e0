#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data/tables/table.h"
#include "monitor/check/codebook.h"

namespace interlock {

struct LogOptions {
  std::string trace;
  TableOptions table;

  void describe(auto&& option) {
    option("trace", trace, "The column that says which trace a row belongs to; by default \"trace\", if there is one");
    table.describe(option);
  }
};

// The steps of a table with a row for each step and a column for each variable. Other columns are ignored.
// The variables must outlive it. A missing column or a cell that is no reading is an InputError.
class LogReader {
 public:
  LogReader(const Path& path, std::span<const Variable> variables, const LogOptions& options);

  // Moves to the next step; false at the end.
  bool next();

  const Evidence& evidence() const { return evidence_; }
  // Nothing if no column names the traces. It lasts until `next`.
  std::optional<std::string_view> trace() const { return trace_; }
  std::size_t line() const { return line_; }
  std::vector<std::string> notes() const { return table_->notes().lines(table_->where().file); }

 private:
  void bind_columns();
  void require_columns() const;
  void note_possible_trace_column() const;
  bool next_filled_row();
  void read_row();

  Codebook codebook_;
  LogOptions options_;
  std::unique_ptr<Table> table_;
  std::vector<std::optional<std::size_t>> columns_;  // By variable.
  std::optional<std::size_t> trace_column_;
  std::size_t columns_seen_ = 0;

  // Blank rows are steps only if a filled row follows, which then waits in the table.
  bool row_waits_ = false;
  std::size_t blank_rows_ = 0;
  std::size_t blank_line_ = 0;

  Evidence evidence_;
  std::optional<std::string_view> trace_;
  std::size_t line_ = 0;
};

}  // namespace interlock
