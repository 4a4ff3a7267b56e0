#include "data/tables/times.h"

#include <algorithm>
#include <utility>

#include "data/tables/cell.h"

namespace interlock {
namespace {

using namespace std::chrono_literals;

bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

bool take(std::string_view& text, char mark) {
  const bool is_there = !text.empty() && (text.front() | 0x20) == mark;
  if (is_there) text.remove_prefix(1);
  return is_there;
}

// Up to so many digits, or -1 if there is none.
int take_number(std::string_view& text, int most) {
  int value = -1;
  for (; most > 0 && !text.empty() && is_digit(text.front()); --most, text.remove_prefix(1))
    value = 10 * std::max(value, 0) + (text.front() - '0');
  return value;
}

// Takes a time of day and its zone from the front of the text.
std::optional<Duration> take_time(std::string_view& text) {
  int hours = take_number(text, 6);
  take(text, ':');
  const int minutes = take_number(text, 2);
  const bool has_seconds = take(text, ':');
  const int seconds = has_seconds ? take_number(text, 2) : 0;
  if (hours < 0 || minutes < 0 || minutes > 59 || seconds < 0 || seconds > 60) return std::nullopt;
  Duration time = minutes * 1min + seconds * 1s;
  if (take(text, '.') || take(text, ',')) {
    // Spreadsheets write fractions of a second as mm:ss.0.
    if (!has_seconds) time = std::exchange(hours, 0) * 1min + minutes * 1s;
    for (Duration place = 100ms; !text.empty() && is_digit(text.front()); place /= 10)
      time += take_number(text, 1) * place;
  }
  text = trimmed(text);
  if (text.size() >= 2 && (text[1] | 0x20) == 'm' && ((text[0] | 0x20) == 'a' || (text[0] | 0x20) == 'p')) {
    hours = hours % 12 + ((text[0] | 0x20) == 'p' ? 12 : 0);
    text = trimmed(text.substr(2));
  }
  if (const int sign = take(text, '+') ? 1 : take(text, '-') ? -1 : 0; sign != 0) {
    const int ahead = take_number(text, 2);
    take(text, ':');
    if (ahead < 0) return std::nullopt;
    time -= sign * (ahead * 1h + std::max(0, take_number(text, 2)) * 1min);
  }
  return time + hours * 1h;
}

}  // namespace

Moment TimeReader::read(std::string_view text) {
  std::size_t start = std::min(text.find(':'), text.size());
  std::string_view rest;
  std::optional<Duration> time = 0s;
  if (start < text.size()) {
    while (start > 0 && is_digit(text[start - 1])) --start;
    rest = text.substr(start);
    time = take_time(rest);
    if (!time || rest.find(':') != std::string_view::npos) return {};
    const bool has_year_after = std::ranges::any_of(rest, is_digit);
    if (start == 0 && !has_year_after) return {time, time, true};
    if (!has_year_after) rest = {};
  }
  if (!rest.empty() || text.substr(0, start) != date_text_) {
    date_text_.assign(text.substr(0, start)).append(rest.empty() ? "" : " ").append(rest);
    date_ = read_date(date_text_);
  }
  if (date_.has_more) return {};
  const auto on = [&](const std::optional<std::chrono::year_month_day>& date) {
    return date ? std::optional(std::chrono::sys_days(*date).time_since_epoch() + *time) : std::nullopt;
  };
  return {on(date_.day_first), on(date_.month_first)};
}

}  // namespace interlock
