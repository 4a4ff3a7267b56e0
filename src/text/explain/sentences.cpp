#include "text/explain/sentences.h"

#include <algorithm>
#include <array>

#include "base/names.h"

namespace interlock {
namespace {

constexpr std::string_view kSpace = " \t\r\n\f\v";
constexpr std::size_t kLongest = 500;

bool is_lower(char byte) { return byte >= 'a' && byte <= 'z'; }
bool is_upper(char byte) { return byte >= 'A' && byte <= 'Z'; }

// Whether a full stop after `text` belongs to its last word, as in "Capt.", "e.g." or the "2." of a list.
bool ends_in_abbreviation(std::string_view text) {
  constexpr std::array<std::string_view, 9> kWords{"mr", "mrs", "ms", "dr", "st", "vs", "approx", "e.g", "i.e"};
  const std::string_view word = text.substr(text.find_last_of(" \t(") + 1);
  if (word.size() == text.size() && word.size() <= 2) return true;
  if (word.size() == 3 && word[1] == '.' && (is_lower(word[2]) || is_upper(word[2]))) return true;
  return word == "Capt" || std::ranges::count(kWords, name_key(word)) > 0;
}

// Where a sentence that is too long is cut.
std::size_t forced_end(std::string_view text) {
  for (const char mark : {';', ',', ' '}) {
    const std::size_t last = text.rfind(mark, kLongest - 1);
    if (last != std::string_view::npos && last >= kLongest / 4) return last + 1;
  }
  std::size_t end = kLongest;
  while (end > kLongest - 3 && (text[end] & 0xc0) == 0x80) --end;
  return end;
}

// The length of the first sentence.
std::size_t first_end(std::string_view text) {
  for (std::size_t i = 0; i < std::min(text.size(), kLongest); ++i) {
    if (text[i] == '\n') {
      // A line that was only wrapped goes on in lower case.
      if (i + 1 == text.size() || !is_lower(text[i + 1])) return i;
    }
    for (const std::string_view stop : {"。", "！", "？"}) {
      if (text.substr(i).starts_with(stop)) return i + stop.size();
    }
    if (text[i] != '.' && text[i] != '!' && text[i] != '?') continue;
    const std::string_view marks = text.substr(i, 8);
    const std::size_t end = i + std::min(marks.find_first_not_of(".!?\"')]"), marks.size());
    // Exports drop the line ends between paragraphs: "landed.The".
    const bool glued =
        end + 1 < text.size() && is_upper(text[end]) && (is_lower(text[end + 1]) || text[end + 1] == ' ');
    if ((end == text.size() || kSpace.find(text[end]) != std::string_view::npos || glued) &&
        (text[i] != '.' || !ends_in_abbreviation(text.substr(0, i))))
      return end;
  }
  return text.size() <= kLongest ? text.size() : forced_end(text);
}

}  // namespace

std::vector<Sentence> split_sentences(std::string_view text) {
  std::vector<Sentence> sentences;
  for (std::size_t begin = text.find_first_not_of(kSpace); begin != std::string_view::npos;) {
    const std::size_t end = text.find_last_not_of(kSpace, begin + first_end(text.substr(begin)) - 1) + 1;
    sentences.push_back({begin, end});
    begin = text.find_first_not_of(kSpace, end);
  }
  return sentences;
}

std::string without_sentences(std::string_view text, std::vector<Sentence> removed) {
  std::ranges::sort(removed);
  std::string rest;
  std::size_t from = 0;
  for (const Sentence& sentence : removed) {
    rest.append(text.substr(from, sentence.begin - from)) += ' ';
    from = sentence.end;
  }
  return rest.append(text.substr(from));
}

}  // namespace interlock
