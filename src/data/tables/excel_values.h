#pragma once

#include <optional>
#include <string>
#include <string_view>

// How a workbook encodes dates and text (ECMA-376, part 1).
namespace interlock {

// Whether a number format, built in by `id` or spelt out by `code`, shows a date or a time of day.
bool is_date_format(int id, std::string_view code);

// "2024-03-01", "2024-03-01 14:30:00" or "14:30:00". Nothing for a number that is no date.
std::optional<std::string> excel_date(double serial, bool from_1904);

// Decodes the ASCII characters that are written as _x000D_.
std::string excel_text(std::string_view escaped);

}  // namespace interlock
