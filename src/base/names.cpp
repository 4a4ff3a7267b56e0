#include "base/names.h"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "base/error.h"
#include "base/matrix.h"

namespace interlock {
namespace {

// Swapping two neighbours is one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  Matrix<std::size_t> cost(a.size() + 1, b.size() + 1);
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      std::size_t& best = cost(i, j) = std::max(i, j);
      if (i == 0 || j == 0) continue;
      best = std::min({cost(i - 1, j - 1) + (a[i - 1] == b[j - 1] ? 0 : 1), cost(i - 1, j) + 1, cost(i, j - 1) + 1});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) best = std::min(best, cost(i - 2, j - 2) + 1);
    }
  }
  return cost(a.size(), b.size());
}

}  // namespace

std::string name_key(std::string_view name) {
  constexpr auto kFold = static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT |
                                                        UTF8PROC_CASEFOLD | UTF8PROC_IGNORE | UTF8PROC_STRIPCC);
  utf8proc_uint8_t* bytes = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(name.data()),
                                             static_cast<utf8proc_ssize_t>(name.size()), &bytes, kFold);
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(bytes, &std::free);
  if (size < 0) throw InputError("a name is not UTF-8 text");

  std::string key;
  for (const utf8proc_uint8_t byte : std::span(bytes, static_cast<std::size_t>(size))) {
    if (byte != ' ' || (!key.empty() && key.back() != ' ')) key += static_cast<char>(byte);
  }
  if (key.ends_with(' ')) key.pop_back();
  return key;
}

std::string did_you_mean(std::string_view name, std::span<const std::string> candidates) {
  constexpr std::size_t kLongestCompared = 200;
  const std::string key = name_key(name).substr(0, kLongestCompared);
  const std::string* nearest = nullptr;
  // Twice the edit distance, so that a name found whole inside a candidate ranks after every near spelling.
  const std::size_t contained = 2 * std::max<std::size_t>(1, key.size() / 4) + 1;
  std::size_t best = contained + 1;
  for (const std::string& candidate : candidates) {
    const std::string other = name_key(candidate).substr(0, kLongestCompared);
    std::size_t cost = 2 * edit_distance(key, other);
    if (key.size() > 3 && other.find(key) != std::string::npos) cost = std::min(cost, contained);
    if (cost < best) {
      best = cost;
      nearest = &candidate;
    }
  }
  return nearest != nullptr ? fmt::format("; did you mean \"{}\"?", *nearest) : "";
}

}  // namespace interlock
