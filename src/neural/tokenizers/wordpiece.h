#pragma once

#include <map>
#include <string>
#include <vector>

#include "neural/tokenizers/added_tokens.h"
#include "neural/tokenizers/bert_text.h"
#include "neural/tokenizers/tokenizer.h"
#include "neural/tokenizers/vocabulary.h"

namespace interlock {

inline constexpr std::string_view kContinuation = "##";  // Starts a piece that does not start a word.
inline constexpr std::size_t kMaxWordCharacters = 100;   // A longer word is unknown.

// All that a BERT tokenizer's files say.
struct WordPieceModel {
  Vocabulary vocabulary;
  NormalizerOptions normalizer;
  std::vector<AddedToken> added;
  std::map<std::string, AddedToken> roles;  // By "unk_token", "cls_token", "sep_token" and so on. All are in `added`.
  bool split_special_tokens = false;        // Special tokens written in the text are plain text.
};

// Reads the files as Transformers does: tokenizer.json or vocab.txt gives the vocabulary, and tokenizer_config.json
// the options.
WordPieceModel read_wordpiece(const Path& folder);

std::unique_ptr<Tokenizer> make_wordpiece(WordPieceModel model);

// Writes tokenizer.json and tokenizer_config.json.
void write_wordpiece(const WordPieceModel& model, const Path& folder);

}  // namespace interlock
