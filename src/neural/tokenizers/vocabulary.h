#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace interlock {

// The ids of token strings, in a flat hash table.
class Vocabulary {
 public:
  struct Entry {
    std::string token;
    std::int32_t id = 0;
  };

  // Of two entries with one string, the later is found.
  explicit Vocabulary(std::vector<Entry> entries);

  std::optional<std::int32_t> find(std::string_view token) const;

  const std::vector<Entry>& entries() const { return entries_; }
  // One more than the largest id.
  std::int32_t size() const { return size_; }
  std::size_t longest_token() const { return longest_token_; }

 private:
  // The slot that holds the token, or the free one that would.
  std::size_t slot_of(std::string_view token) const;

  std::vector<Entry> entries_;
  std::vector<std::uint32_t> slots_;  // One more than an index of `entries_`, or 0 if free. A power of two long.
  std::int32_t size_ = 0;
  std::size_t longest_token_ = 0;
};

}  // namespace interlock
