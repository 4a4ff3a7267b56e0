#include "neural/tokenizers/wordpiece.h"

#include <unicode/utf8.h>

#include <algorithm>
#include <utility>

namespace interlock {
namespace {

using Ids = std::vector<std::int32_t>;

AddedTokenFinder make_finder(const WordPieceModel& model, bool normalized) {
  std::vector<AddedToken> tokens;
  for (const AddedToken& token : model.added) {
    if (token.normalized != normalized || (token.special && model.split_special_tokens)) continue;
    tokens.push_back(token);
    if (normalized) tokens.back().content = normalize(token.content, model.normalizer);
  }
  return AddedTokenFinder(std::move(tokens));
}

// Appends the ids of the added tokens in the text, and gives what lies between them to `encode_plain`.
void encode_around(const AddedTokenFinder& finder, std::string_view text, Ids& ids, const auto& encode_plain) {
  for (std::size_t offset = 0; offset < text.size();) {
    const auto [plain, id] = finder.next(text, offset);
    encode_plain(plain);
    if (id) ids.push_back(*id);
  }
}

bool is_too_long(std::string_view word) {
  const auto starts_character = [](char byte) { return !U8_IS_TRAIL(byte); };
  return word.size() > kMaxWordCharacters &&
         std::cmp_greater(std::ranges::count_if(word, starts_character), kMaxWordCharacters);
}

class WordPiece final : public Tokenizer {
 public:
  explicit WordPiece(WordPieceModel model)
      : model_(std::move(model)),
        raw_tokens_(make_finder(model_, /*normalized=*/false)),
        normalized_tokens_(make_finder(model_, /*normalized=*/true)),
        first_(model_.roles.at("cls_token").id),
        last_(model_.roles.at("sep_token").id),
        unknown_(model_.roles.at("unk_token").id) {}

  Encoding encode(std::string_view text, std::size_t max_tokens) const override {
    const bool can_cut = !raw_tokens_.spans_words() && !normalized_tokens_.spans_words();
    return encode_in_runs(text, max_tokens, {first_, last_}, can_cut,
                          [&](std::string_view run, Ids& ids) { encode_run(run, ids); });
  }

  std::size_t size() const override {
    return std::max(model_.vocabulary.size(), std::ranges::max(model_.added, {}, &AddedToken::id).id + 1);
  }

  void save(const Path& folder) const override { write_wordpiece(model_, folder); }

 private:
  void encode_run(std::string_view run, Ids& ids) const {
    encode_around(raw_tokens_, run, ids, [&](std::string_view raw) {
      encode_around(normalized_tokens_, normalize(raw, model_.normalizer), ids, [&](std::string_view plain) {
        for (std::string_view word = take_word(plain); !word.empty(); word = take_word(plain)) encode_word(word, ids);
      });
    });
  }

  void encode_word(std::string_view word, Ids& ids) const {
    const std::size_t before = ids.size();
    if (!is_too_long(word) && spell(word, ids)) return;
    ids.resize(before);
    ids.push_back(unknown_);
  }

  // Greedily, longest piece first. False if that reaches a character that starts no piece.
  bool spell(std::string_view word, Ids& ids) const {
    std::size_t done = append_longest(word, 0, ids);
    if (done == 0) return false;
    std::string rest;
    while (done < word.size()) {
      rest.assign(kContinuation).append(word.substr(done));
      const std::size_t length = append_longest(rest, kContinuation.size(), ids);
      if (length == 0) return false;
      done += length;
    }
    return true;
  }

  // Appends the id of the longest token that starts `text` and reaches past its first `marker` bytes.
  // Returns how far past them, or 0 if there is none.
  std::size_t append_longest(std::string_view text, std::size_t marker, Ids& ids) const {
    for (std::size_t end = std::min(text.size(), model_.vocabulary.longest_token()); end > marker; --end) {
      if (const std::optional<std::int32_t> id = model_.vocabulary.find(text.substr(0, end))) {
        ids.push_back(*id);
        return end - marker;
      }
    }
    return 0;
  }

  WordPieceModel model_;
  AddedTokenFinder raw_tokens_;
  AddedTokenFinder normalized_tokens_;
  std::int32_t first_;
  std::int32_t last_;
  std::int32_t unknown_;
};

}  // namespace

std::unique_ptr<Tokenizer> make_wordpiece(WordPieceModel model) {
  return std::make_unique<WordPiece>(std::move(model));
}

}  // namespace interlock
