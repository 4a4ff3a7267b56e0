#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace interlock {

// What BERT does to text before it looks anything up, as Hugging Face tokenizers does it.

struct NormalizerOptions {
  bool lower_case = true;
  bool strip_accents = true;
  bool split_chinese = true;  // Each ideograph is a word.
};

// Drops control characters and bytes that are not UTF-8, turns all white space into ' ', and applies the options.
std::string normalize(std::string_view text, const NormalizerOptions& options);

// Removes the next word or punctuation mark from the front of normalised text. Gives nothing at the end.
std::string_view take_word(std::string_view& text);

// Whether the character just before, or at, a byte offset is one that a regular expression's \w matches.
bool word_character_before(std::string_view text, std::size_t offset);
bool word_character_at(std::string_view text, std::size_t offset);

}  // namespace interlock
