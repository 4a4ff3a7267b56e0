#pragma once

#include "neural/tokenizers/tokenizer.h"

namespace interlock {

inline constexpr const char* kSentencePieceFile = "spm.model";

// Whether the folder has DeBERTa's tokenizer, or names it in tokenizer_config.json.
bool has_sentencepiece(const Path& folder);

std::unique_ptr<Tokenizer> load_sentencepiece(const Path& folder);

}  // namespace interlock
