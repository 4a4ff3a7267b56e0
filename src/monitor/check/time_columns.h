#pragma once

#include "data/tables/table.h"
#include "monitor/check/clock.h"

namespace interlock {

// The columns that give a table's rows their times.
class TimeColumns {
 public:
  // Those that the options name, or else a column named like a time and one named like a date, if there is no doubt.
  TimeColumns(const Table& table, const TimeOptions& options);

  bool empty() const { return columns_.empty(); }
  // The current row's cells, joined by spaces. Empty if one is blank. It lasts until the next call.
  std::string_view text(const Table& table);
  std::string names(const Table& table) const;
  Timekeeper& keeper() { return keeper_; }

 private:
  std::vector<std::size_t> columns_;
  Timekeeper keeper_;
  std::string joined_;
};

}  // namespace interlock
