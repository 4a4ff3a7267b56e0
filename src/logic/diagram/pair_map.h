#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "logic/diagram/large_vector.h"

namespace interlock {

// A well-spread 32-bit hash of a running hash and one more word.
inline std::uint32_t mix(std::uint32_t hash, std::uint32_t word) {
  std::uint64_t bits = ((std::uint64_t{hash} << 32) | word) * 0x9e3779b97f4a7c15;
  bits ^= bits >> 32;
  return static_cast<std::uint32_t>((bits * 0xd6e8feb86659fd93) >> 32);
}

// A hash table from two words to one, with open addressing: the memory of an operation on two diagrams.
// Keys with one first word and neighbouring second words lie side by side, so a walk along them stays in the cache.
class PairMap {
 public:
  static constexpr std::uint32_t kAbsent = 0xffff'ffff;

  std::size_t size() const { return size_; }

  std::uint32_t find(std::uint32_t first, std::uint32_t second) const { return entries_[place(first, second)].value; }

  // The pair must be absent.
  void insert(std::uint32_t first, std::uint32_t second, std::uint32_t value) {
    if (++size_ * 3 > entries_.size() * 2) {
      const std::size_t factor = entries_.size() < kGrowSlowlyFrom ? 4 : 2;
      for (const Entry& entry : std::exchange(entries_, LargeVector<Entry>(entries_.size() * factor))) {
        if (entry.value != kAbsent) entries_[place(entry.first, entry.second)] = entry;
      }
    }
    entries_[place(first, second)] = {first, second, value};
  }

 private:
  static constexpr std::uint32_t kRun = 16;
  static constexpr std::size_t kGrowSlowlyFrom = std::size_t{1} << 16;

  struct Entry {
    std::uint32_t first = 0;
    std::uint32_t second = 0;
    std::uint32_t value = kAbsent;
  };

  std::size_t place(std::uint32_t first, std::uint32_t second) const {
    const std::size_t mask = entries_.size() - 1;
    for (std::size_t at = (mix(first, second / kRun) + second % kRun) & mask;; at = (at + kRun + 1) & mask) {
      const Entry& entry = entries_[at];
      if (entry.value == kAbsent || (entry.first == first && entry.second == second)) return at;
    }
  }

  LargeVector<Entry> entries_ = LargeVector<Entry>(16);
  std::size_t size_ = 0;
};

}  // namespace interlock
