#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace interlock {

// SplitMix64. The standard library's distributions and shuffle differ between vendors; with this, a seed fixes
// the output everywhere.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  // An independent generator, named by a number such as an epoch or a step. It leaves this one as it is.
  Random fork(std::uint64_t name) const { return Random(Random(state_ ^ Random(name).next()).next()); }

  std::uint64_t next() {
    std::uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  // In [0, 1).
  double uniform() { return static_cast<double>(next() >> 11) * 0x1p-53; }

  // In [0, bound), for a positive bound far below 2^64.
  std::size_t below(std::size_t bound) { return next() % bound; }

  template <class T>
  void shuffle(std::vector<T>& items) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace interlock
