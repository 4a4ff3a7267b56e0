#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "data/tables/cell.h"

namespace interlock {

// Splits one row of RFC 4180 text into cells. It also takes LF or CR as a line end, spaces around a quoted cell, and
// quotes that are plainly part of an unquoted cell.
class CsvScanner {
 public:
  // As the separator, it makes each row one cell.
  static constexpr char kNoSeparator = '\n';

  enum class Status {
    row,
    empty_row,
    cut_short,  // The row may go on after these bytes.
    open_quote,
  };
  struct Result {
    Status status = Status::row;
    std::size_t bytes = 0;  // With the line end. For an open quote, those before it.
    std::size_t lines = 0;  // The line ends among those bytes.
  };

  explicit CsvScanner(char separator);

  // Scans the row at the start of `bytes`, which reach the end of the file if `last`. The cells point into `bytes` or
  // into the scanner.
  Result scan(std::string_view bytes, bool last, std::vector<Cell>& cells);

 private:
  bool ends_cell(char byte) const { return ends_cell_[static_cast<unsigned char>(byte)]; }
  void undouble_quotes(std::vector<Cell>& cells, std::size_t row_bytes);

  std::array<bool, 256> ends_cell_{};
  std::vector<std::size_t> escaped_;  // The cells that hold doubled quotes.
  std::string unescaped_;
};

}  // namespace interlock
