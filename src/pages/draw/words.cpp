#include "pages/draw/words.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>

namespace interlock::pages {
namespace {

struct Character {
  std::int32_t code = -1;  // For a byte that is no UTF-8.
  std::size_t bytes = 1;
  std::size_t width = 1;
};

Character first_of(std::string_view text) {
  std::int32_t code = 0;
  const auto bytes = utf8proc_iterate(reinterpret_cast<const std::uint8_t*>(text.data()), std::ssize(text), &code);
  if (bytes < 1) return {};
  return {code, static_cast<std::size_t>(bytes), static_cast<std::size_t>(std::max(1, utf8proc_charwidth(code)))};
}

// The longest start of that width.
std::string_view start_of(std::string_view text, std::size_t width) {
  std::size_t end = 0;
  while (end < text.size()) {
    const Character next = first_of(text.substr(end));
    if (next.width > width) break;
    width -= next.width;
    end += next.bytes;
  }
  return text.substr(0, end);
}

}  // namespace

std::string printable(std::string_view text) {
  std::string clean;
  while (!text.empty()) {
    const auto [code, bytes, width] = first_of(text);
    if (code < 0) {
      clean += "\uFFFD";
    } else if (utf8proc_category(code) == UTF8PROC_CATEGORY_CC) {
      clean += ' ';
    } else if ((code < 0x202A || code > 0x202E) && (code < 0x2066 || code > 0x2069)) {
      clean += text.substr(0, bytes);
    }
    text.remove_prefix(bytes);
  }
  return clean;
}

std::size_t width_of(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const Character next = first_of(text);
    width += next.width;
    text.remove_prefix(next.bytes);
  }
  return width;
}

std::string shortened(std::string_view text, std::size_t width) {
  if (start_of(text, width).size() == text.size()) return std::string(text);
  return std::string(start_of(text, std::max<std::size_t>(width, 1) - 1)) + "…";
}

std::string shortened_inside(std::string_view text, std::size_t width) {
  const std::size_t own = width_of(text), head = width / 3;
  if (own <= width) return std::string(text);
  return fmt::format("{}…{}", start_of(text, head), text.substr(start_of(text, own - (width - head - 1)).size()));
}

std::vector<std::string> wrapped(std::string_view text, std::size_t width, std::size_t lines) {
  std::vector<std::string> result;
  while (!text.empty()) {
    std::string_view line = start_of(text, width);
    if (line.size() == text.size() || result.size() + 1 == lines) {
      result.push_back(shortened(text, width));
      break;
    }
    if (const std::size_t space = text.rfind(' ', line.size()); space != std::string_view::npos && space > 0)
      line = text.substr(0, space);
    result.emplace_back(line);
    text.remove_prefix(line.size() + (text[line.size()] == ' ' ? 1 : 0));
  }
  return result;
}

std::string whole(double number) {
  std::string digits = fmt::format("{:.0f}", number);
  for (auto at = std::ssize(digits) - 3; at > (number < 0 ? 1 : 0); at -= 3) digits.insert(at, ",");
  return digits;
}

std::string counted(double number, std::string_view noun) {
  return fmt::format("{} {}{}", whole(number), noun, number == 1 ? "" : "s");
}

std::string percent(double share) { return fmt::format("{:.{}f}%", 100 * share, share > 0 && share < 0.0995 ? 1 : 0); }

std::string chance(double probability) {
  if (probability > 0 && probability < 0.001) return "<0.1%";
  if (probability < 1 && probability > 0.999) return ">99.9%";
  return probability < 1 && probability > 0.9 ? fmt::format("{:.1f}%", 100 * probability) : percent(probability);
}

}  // namespace interlock::pages
