#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace interlock {

// The bytes of a report from `begin` up to `end`.
struct Sentence {
  std::size_t begin = 0;
  std::size_t end = 0;

  std::string_view in(std::string_view text) const { return text.substr(begin, end - begin); }
  auto operator<=>(const Sentence&) const = default;
};

// In order, without the white space between them. One of more than 500 bytes is cut at a semicolon, a comma or a space,
// and never inside a character.
std::vector<Sentence> split_sentences(std::string_view text);

// The text with a space in place of each of these, which may come in any order.
std::string without_sentences(std::string_view text, std::vector<Sentence> removed);

}  // namespace interlock
