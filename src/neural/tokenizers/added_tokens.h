#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace interlock {

// A string that is one token wherever it is written, such as [MASK].
struct AddedToken {
  std::string content;
  std::int32_t id = 0;
  bool special = false;
  bool normalized = false;   // Looked for in the normalised text, not the raw one.
  bool single_word = false;  // Not matched inside a longer word.
};

// Finds added tokens in text: the leftmost, and of those the longest.
class AddedTokenFinder {
 public:
  struct Piece {
    std::string_view plain;
    std::optional<std::int32_t> id;  // Of the token that follows `plain`. The last piece has none.
  };

  explicit AddedTokenFinder(std::vector<AddedToken> tokens);

  // The piece that starts at `offset`, which moves past it.
  Piece next(std::string_view text, std::size_t& offset) const;

  // Whether a token has a space in it, so that text cannot be cut at spaces.
  bool spans_words() const { return spans_words_; }

 private:
  const AddedToken* longest_prefix(std::string_view text) const;

  std::vector<AddedToken> tokens_;  // Sorted by content.
  std::bitset<256> first_bytes_;
  bool spans_words_ = false;
};

}  // namespace interlock
