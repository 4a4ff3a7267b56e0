#include "neural/tokenizers/vocabulary.h"

#include <algorithm>
#include <bit>

#include "base/hash.h"

namespace interlock {

Vocabulary::Vocabulary(std::vector<Entry> entries)
    : entries_(std::move(entries)), slots_(std::bit_ceil(3 * entries_.size() + 1)) {
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    const auto& [token, id] = entries_[i];
    slots_[slot_of(token)] = i + 1;
    size_ = std::max(size_, id + 1);
    longest_token_ = std::max(longest_token_, token.size());
  }
}

std::optional<std::int32_t> Vocabulary::find(std::string_view token) const {
  const std::uint32_t held = slots_[slot_of(token)];
  if (held == 0) return std::nullopt;
  return entries_[held - 1].id;
}

std::size_t Vocabulary::slot_of(std::string_view token) const {
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = hash64(token) & mask;
  while (slots_[slot] != 0 && entries_[slots_[slot] - 1].token != token) slot = (slot + 1) & mask;
  return slot;
}

}  // namespace interlock
