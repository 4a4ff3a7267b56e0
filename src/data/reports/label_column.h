#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/labels.h"
#include "data/tables/cell.h"

namespace interlock {

// The cells of a column that may hold labels. Whether it holds flags or lists, and what separates a list's labels,
// shows only in the whole column, so the cells are kept: each distinct one once.
class LabelColumn {
 public:
  struct Value {
    std::string text;
    Cell::Kind kind = Cell::Kind::absent;
    std::optional<Truth> flag = Truth::unknown;  // Nothing if it is not a flag.
    std::size_t first_line = 0;
  };

  // Rows are given in order, and those that are left out are absent.
  void add(std::size_t row, const Cell& cell, std::size_t line);

  const std::vector<Value>& values() const { return values_; }
  // An index into `values`.
  std::size_t value_at(std::size_t row) const { return row < rows_.size() ? rows_[row] : 0; }

  // The line of the first cell that is not a flag.
  std::optional<std::size_t> first_misfit() const { return first_misfit_; }
  // The numbers of rows that say yes or no, and that are not flags.
  std::size_t flags() const { return flags_; }
  std::size_t misfits() const { return misfits_; }
  // Then -1 may mean "unknown", or the column may be a scale.
  bool mixes_zero_and_minus_one() const;

  // Whether a cell that is no bracketed list holds `part`.
  bool has_text(std::string_view part) const;
  // The first of ; | line end and comma that a cell holds.
  std::string separator() const;

 private:
  std::vector<Value> values_ = {Value{}};
  std::unordered_map<std::string, std::uint32_t> indices_;  // By kind and text.
  std::vector<std::uint32_t> rows_;
  std::optional<std::size_t> first_misfit_;
  std::size_t flags_ = 0;
  std::size_t misfits_ = 0;
};

}  // namespace interlock
