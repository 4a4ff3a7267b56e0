#include "neural/encoders/windows.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace interlock {

std::vector<std::vector<std::int32_t>> cut_windows(std::span<const std::int32_t> report, std::size_t size,
                                                   std::optional<Random> training) {
  constexpr std::size_t kSpecial = 2;
  if (report.size() < kSpecial || size <= kSpecial) throw std::invalid_argument("a window needs its special tokens");
  const std::span<const std::int32_t> words = report.subspan(1, report.size() - kSpecial);
  const std::size_t room = size - kSpecial;
  const std::size_t count = std::max<std::size_t>(1, (words.size() + room - 1) / room);
  std::vector<std::size_t> chosen(count);
  std::iota(chosen.begin(), chosen.end(), 0);
  if (training && count > kMostTrainingWindows) {
    training->shuffle(chosen);
    chosen.resize(kMostTrainingWindows);
  }
  const auto start = [&](std::size_t window) {
    return words.begin() + static_cast<std::ptrdiff_t>(window * words.size() / count);
  };
  std::vector<std::vector<std::int32_t>> windows;
  for (const std::size_t window : chosen) {
    std::vector<std::int32_t>& ids = windows.emplace_back(1, report.front());
    ids.insert(ids.end(), start(window), start(window + 1));
    ids.push_back(report.back());
  }
  return windows;
}

}  // namespace interlock
