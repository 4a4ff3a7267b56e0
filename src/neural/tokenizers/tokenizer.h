#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "base/files.h"

namespace interlock {

struct Encoding {
  std::vector<std::int32_t> ids;  // With the special tokens at both ends.
  bool truncated = false;
};

// Text to the token ids that Transformers gives. Safe to share between threads.
class Tokenizer {
 public:
  virtual ~Tokenizer() = default;

  // At most `max_tokens` ids, the special ones included. Text past that is not read.
  virtual Encoding encode(std::string_view text, std::size_t max_tokens) const = 0;
  // One more than the largest id.
  virtual std::size_t size() const = 0;
  // Writes the files from which both `load_tokenizer` and Transformers get the same tokenizer back.
  virtual void save(const Path& folder) const = 0;
};

// The files that `load_tokenizer` looks for. A model has some of them.
inline constexpr const char* kTokenizerFiles[] = {"tokenizer.json", "tokenizer_config.json", "vocab.txt",
                                                  "added_tokens.json", "special_tokens_map.json"};

// Refuses, by name, a tokenizer that is not BERT's WordPiece.
std::unique_ptr<Tokenizer> load_tokenizer(const Path& folder);

}  // namespace interlock
