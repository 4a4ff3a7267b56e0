#pragma once

#include <cstdint>
#include <functional>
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

 protected:
  struct Ends {
    std::int32_t first;
    std::int32_t last;
  };

  // The whole of `encode`, given what appends the ids of a run of words. `can_cut` lets a run end at any space.
  static Encoding encode_in_runs(std::string_view text, std::size_t max_tokens, Ends ends, bool can_cut,
                                 const std::function<void(std::string_view, std::vector<std::int32_t>&)>& append);
};

// The files that `load_tokenizer` looks for. A model has some of them.
inline constexpr const char* kTokenizerFiles[] = {"tokenizer.json",    "tokenizer_config.json",   "vocab.txt",
                                                  "added_tokens.json", "special_tokens_map.json", "spm.model"};

// Refuses, by name, a tokenizer that is neither BERT's WordPiece nor DeBERTa's SentencePiece.
std::unique_ptr<Tokenizer> load_tokenizer(const Path& folder);

}  // namespace interlock
