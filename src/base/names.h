#pragma once

#include <span>
#include <string>
#include <string_view>

namespace interlock {

// The form in which names are compared: Unicode-normalised and case-folded, with single spaces and none at the ends.
std::string name_key(std::string_view name);

// `; did you mean "X"?` for the candidate nearest to a misspelt name, or nothing when none is near.
std::string did_you_mean(std::string_view name, std::span<const std::string> candidates);

}  // namespace interlock
