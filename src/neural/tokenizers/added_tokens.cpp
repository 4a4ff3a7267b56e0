#include "neural/tokenizers/added_tokens.h"

#include <algorithm>

#include "neural/tokenizers/bert_text.h"

namespace interlock {
namespace {

// -1 past the end, which agrees with the order of strings.
int byte_at(std::string_view text, std::size_t offset) {
  return offset < text.size() ? static_cast<unsigned char>(text[offset]) : -1;
}

}  // namespace

AddedTokenFinder::AddedTokenFinder(std::vector<AddedToken> tokens) : tokens_(std::move(tokens)) {
  std::erase_if(tokens_, [](const AddedToken& token) { return token.content.empty(); });
  std::ranges::stable_sort(tokens_, {}, &AddedToken::content);
  for (const AddedToken& token : tokens_) {
    first_bytes_.set(byte_at(token.content, 0));
    if (token.content.find(' ') != std::string::npos) spans_words_ = true;
  }
}

AddedTokenFinder::Piece AddedTokenFinder::next(std::string_view text, std::size_t& offset) const {
  const std::size_t start = offset;
  while (offset < text.size()) {
    const std::size_t at = offset;
    const AddedToken* token = first_bytes_[byte_at(text, at)] ? longest_prefix(text.substr(at)) : nullptr;
    offset += token != nullptr ? token->content.size() : 1;
    if (token == nullptr) continue;
    if (token->single_word && (word_character_before(text, at) || word_character_at(text, offset))) continue;
    return {text.substr(start, at - start), token->id};
  }
  return {text.substr(start), std::nullopt};
}

const AddedToken* AddedTokenFinder::longest_prefix(std::string_view text) const {
  const AddedToken* longest = nullptr;
  std::ranges::subrange candidates = tokens_;
  for (std::size_t depth = 0; depth < text.size(); ++depth) {
    candidates = std::ranges::equal_range(candidates, byte_at(text, depth), {},
                                          [depth](const AddedToken& token) { return byte_at(token.content, depth); });
    if (candidates.empty()) break;
    if (candidates.front().content.size() == depth + 1) longest = &candidates.front();
  }
  return longest;
}

}  // namespace interlock
