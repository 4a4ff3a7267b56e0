#include "logic/rules/spelling.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "base/names.h"

namespace interlock {
namespace {

// A shorter name is one slip away from too many real ones: LOC-I and LOC-G.
constexpr std::size_t kShortestMisspelt = 5;

std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words(1);
  for (const unsigned char byte : name_key(name)) {
    if (byte >= 0x80 || std::isalnum(byte) != 0) {
      words.back() += static_cast<char>(byte);
    } else {
      words.emplace_back();
    }
  }
  std::erase(words, "");
  return words;
}

// Without leading zeros, so that class1 can be class01.
std::string digits_of(std::string name) {
  std::erase_if(name, [](unsigned char byte) { return std::isdigit(byte) == 0; });
  return name.erase(0, name.find_first_not_of('0'));
}

bool comparable(const std::string& a, const std::string& b) {
  return std::max(a.size(), b.size()) >= kShortestMisspelt && digits_of(a) == digits_of(b);
}

bool one_slip_apart(std::string_view a, std::string_view b) {
  const std::size_t head = std::ranges::mismatch(a, b).in1 - a.begin();
  a.remove_prefix(head);
  b.remove_prefix(head);
  const std::size_t tail = std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
  a.remove_suffix(tail);
  b.remove_suffix(tail);
  return std::max(a.size(), b.size()) <= 1 || (a.size() == 2 && std::ranges::is_permutation(a, b));
}

// Misspellings seldom touch the first letter, while opposites often do: overshoot and undershoot.
bool same_word(const std::string& a, const std::string& b) {
  if (a == b) return true;
  return a.front() == b.front() && comparable(a, b) && (one_slip_apart(a, b) || !did_you_mean(a, {&b, 1}).empty());
}

}  // namespace

bool differ_by_a_slip(std::string_view a, std::string_view b) {
  const std::string first = fmt::to_string(fmt::join(words_of(a), ""));
  const std::string second = fmt::to_string(fmt::join(words_of(b), ""));
  return first == second || (comparable(first, second) && one_slip_apart(first, second));
}

bool may_stand_for(std::string_view typed, std::string_view name) {
  const std::vector<std::string> wanted = words_of(typed);
  std::size_t found = 0;
  for (const std::string& word : words_of(name)) {
    if (found < wanted.size() && same_word(wanted[found], word)) ++found;
  }
  return found > 0 && found == wanted.size();
}

}  // namespace interlock
