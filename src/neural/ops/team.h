#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <span>
#include <string_view>

#include "base/hash.h"

namespace interlock {

// Processes that train one model together. The default is one alone. Every member must make the same calls in turn.
struct Team {
  int rank = 0;
  int size = 1;
  int place_on_machine = 0;  // Among the members that share it.
  // Replaces each value by its sum over the members, alike to the last bit for all of them.
  std::function<void(std::span<float>)> add_up = [](std::span<float> /*values*/) {};

  void wait() const {
    std::array nothing{0.0F};
    add_up(nothing);
  }

  // Whether every member has the same text. Each bit of its hash is then set for all of them, or for none.
  bool agrees(std::string_view text) const {
    const std::uint64_t hash = hash64(text);
    std::array<float, 64> bits{};
    for (std::size_t i = 0; i < bits.size(); ++i) bits[i] = static_cast<float>(hash >> i & 1);
    add_up(bits);
    return std::ranges::all_of(bits, [this](float count) { return count == 0 || count == static_cast<float>(size); });
  }
};

}  // namespace interlock
