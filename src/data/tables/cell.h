#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace interlock {

struct Cell {
  enum class Kind : std::uint8_t {
    absent,  // The row is too short, or lacks the key.
    null,    // JSON's null.
    text,
    json,  // A number, a truth value, a list or an object, as JSON spells it.
  };

  std::string_view text;  // As it stands in the file, less its quoting. Empty when absent or null.
  Kind kind = Kind::absent;
};

// Without white space, or no-break spaces, at either end.
std::string_view trimmed(std::string_view text);

inline bool is_blank(const Cell& cell) { return trimmed(cell.text).empty(); }

// The value of a finite decimal number such as -1, +.5 or 2e-3, which may be padded.
std::optional<double> parse_number(std::string_view text);

}  // namespace interlock
