#include "neural/tokenizers/tokenizer.h"

#include "base/error.h"
#include "neural/tokenizers/sentencepiece.h"
#include "neural/tokenizers/wordpiece.h"

namespace interlock {

Encoding Tokenizer::encode_in_runs(std::string_view text, std::size_t max_tokens, Ends ends, bool can_cut,
                                   const std::function<void(std::string_view, std::vector<std::int32_t>&)>& append) {
  // Runs of about this many bytes, so that little is read past the last token wanted.
  constexpr std::size_t kRunBytes = 512;
  if (max_tokens < 2) throw InputError("a limit of {} tokens leaves no room for the two special ones", max_tokens);
  std::vector<std::int32_t> ids = {ends.first};
  while (!text.empty() && ids.size() < max_tokens) {
    const std::string_view run = can_cut ? text.substr(0, text.find(' ', kRunBytes)) : text;
    append(run, ids);
    text.remove_prefix(run.size());
  }
  const bool truncated = ids.size() >= max_tokens;
  if (truncated) ids.resize(max_tokens - 1);
  ids.push_back(ends.last);
  return {std::move(ids), truncated};
}

std::unique_ptr<Tokenizer> load_tokenizer(const Path& folder) {
  return has_sentencepiece(folder) ? load_sentencepiece(folder) : make_wordpiece(read_wordpiece(folder));
}

}  // namespace interlock
