#pragma once

#include <string_view>
#include <unordered_set>

#include "logic/syntax/formula.h"

namespace interlock {

// What the next steps, if there are any, must satisfy for `formula` to hold at a step with these atoms. It keeps the
// operators that the formula was written with, and drops what the rest makes redundant at a glance.
// The formula has no past operator.
Formula residual(const Formula& formula, const std::unordered_set<std::string_view>& true_atoms);

// A residual, once so much time has passed with no step. A bound that runs out has the value `excused`, if that is
// given.
Formula after_time(const Formula& formula, Duration time, std::optional<bool> excused);

}  // namespace interlock
