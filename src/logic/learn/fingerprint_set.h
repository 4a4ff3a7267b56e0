#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace interlock {

// A set of well-mixed, non-zero words, by open addressing.
class FingerprintSet {
 public:
  // False if it was there already.
  bool insert(std::uint64_t print) {
    std::uint64_t& own = slot(print);
    if (own == print) return false;
    own = print;
    if (++count_ * 2 > slots_.size()) {
      for (const std::uint64_t old : std::exchange(slots_, std::vector<std::uint64_t>(slots_.size() * 2))) {
        if (old != 0) slot(old) = old;
      }
    }
    return true;
  }

 private:
  std::uint64_t& slot(std::uint64_t print) {
    std::size_t i = print >> (std::countl_zero(slots_.size()) + 1);
    while (slots_[i] != 0 && slots_[i] != print) i = (i + 1) & (slots_.size() - 1);
    return slots_[i];
  }

  std::vector<std::uint64_t> slots_ = std::vector<std::uint64_t>(256);
  std::size_t count_ = 0;
};

}  // namespace interlock
