#include "data/tables/notes.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace interlock {

Notes::Note& Notes::find_or_add(std::string_view what) {
  const auto found = std::ranges::find(notes_, what, &Note::what);
  return found != notes_.end() ? *found : notes_.emplace_back(Note{.what = std::string(what)});
}

void Notes::count(std::string_view what, std::size_t line) {
  constexpr std::size_t kLinesShown = 5;
  Note& note = find_or_add(what);
  if (++note.rows <= kLinesShown) note.first_lines.push_back(line);
}

void Notes::remark(std::string_view what) { find_or_add(what); }

std::vector<std::string> Notes::lines(const std::string& file) const {
  std::vector<std::string> lines;
  for (const Note& note : notes_) {
    lines.push_back(fmt::format("{}: {}", file, note.what));
    if (note.rows == 0) continue;
    lines.back() += fmt::format(": {0} row{1} (line{1} {2}{3})", note.rows, note.rows == 1 ? "" : "s",
                                fmt::join(note.first_lines, ", "), note.rows > note.first_lines.size() ? ", ..." : "");
  }
  return lines;
}

std::string quoted_list(const std::vector<std::string>& names) {
  const auto shown = std::min<std::ptrdiff_t>(std::ssize(names), 12);
  const std::string list = fmt::format("\"{}\"", fmt::join(names.begin(), names.begin() + shown, "\", \""));
  return shown == std::ssize(names) ? list : fmt::format("{} and {} more", list, std::ssize(names) - shown);
}

}  // namespace interlock
