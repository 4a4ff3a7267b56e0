#include "base/option_checks.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.h"

namespace interlock {

void require_within(const char* option, std::optional<double> value, double low, double high) {
  if (value && !(*value >= low && *value <= high)) {
    throw InputError("--{} is {}; it must be from {} to {}", option, *value, low, high);
  }
}

void require_one_of(const char* option, std::string_view value, std::initializer_list<std::string_view> choices) {
  if (std::ranges::count(choices, value) > 0) return;
  throw InputError("--{} is \"{}\"; use {} or {}", option, value, fmt::join(choices.begin(), choices.end() - 1, ", "),
                   *(choices.end() - 1));
}

}  // namespace interlock
