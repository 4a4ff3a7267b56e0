#include "data/tables/excel_values.h"

#include <fmt/format.h>

#include <charconv>
#include <chrono>
#include <cmath>

namespace interlock {

bool is_date_format(int id, std::string_view code) {
  if (code.empty()) return (id >= 14 && id <= 22) || id == 45 || id == 47;
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (code.substr(at).starts_with("[h")) return false;  // Elapsed time.
    if (code[at] == '"' || code[at] == '[') {
      at = code.find(code[at] == '"' ? '"' : ']', at + 1);
      if (at == std::string_view::npos) return false;
    } else if (code[at] == '\\' || code[at] == '_' || code[at] == '*') {
      ++at;
    } else if (std::string_view("ymdhsYMDHS").find(code[at]) != std::string_view::npos) {
      return true;
    }
  }
  return false;
}

std::optional<std::string> excel_date(double serial, bool from_1904) {
  namespace chrono = std::chrono;
  constexpr double kYear10000 = 2'958'466;
  if (serial < 0 || serial >= kYear10000) return std::nullopt;
  const chrono::milliseconds elapsed(std::llround(serial * 86'400'000));
  const auto days = chrono::floor<chrono::days>(elapsed);
  const chrono::hh_mm_ss time(elapsed - days);
  std::string clock =
      fmt::format("{:02}:{:02}:{:02}", time.hours().count(), time.minutes().count(), time.seconds().count());
  if (time.subseconds().count() != 0) clock += fmt::format(".{:03}", time.subseconds().count());
  if (days.count() == 0) return clock;

  // Excel counts a 29 February 1900, as day 60.
  const chrono::sys_days start =
      from_1904 ? chrono::year(1904) / 1 / 1 : chrono::year(1899) / 12 / (serial < 60 ? 31 : 30);
  const chrono::year_month_day date(start + days);
  const std::string day = fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                                      static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
  return elapsed == days ? day : day + " " + clock;
}

std::string excel_text(std::string_view escaped) {
  constexpr std::size_t kEscapeSize = 7;
  std::string text;
  for (std::size_t at = 0; at < escaped.size(); ++at) {
    const std::string_view next = escaped.substr(at, kEscapeSize);
    unsigned code = 0;
    const bool is_escape = next.size() == kEscapeSize && next.starts_with("_x00") && next.ends_with('_') &&
                           std::from_chars(&next[4], &next[6], code, 16).ptr == &next[6] && code < 0x80;
    text += is_escape ? static_cast<char>(code) : escaped[at];
    if (is_escape) at += kEscapeSize - 1;
  }
  return text;
}

}  // namespace interlock
