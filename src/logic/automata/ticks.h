#pragma once

#include "logic/syntax/formula.h"

// The automaton of a formula with bounds in time reads two kinds of letter. Where its first variable, the tick, is
// false it reads a step, which takes no time. Where that is true, a tick passes and nothing else is read.
namespace interlock {

inline constexpr std::string_view kTickAtom = "<tick>";
// Under CompileOptions::forgiving, the second variable. With it, a tick excuses the deadlines that it ends.
inline constexpr std::string_view kForgiveAtom = "<forgive>";

// The longest time that divides all the formula's bounds in time, and the longest of them. Both 0 if there is none.
struct TimeBounds {
  Duration divisor{0};
  Duration longest{0};

  bool any() const { return divisor.count() > 0; }
};

TimeBounds time_bounds(const Formula& formula);

// Bounds in time as numbers of ticks; others as they are. Throws an InputError if they are no whole numbers, or too
// many.
Bounds in_ticks(Bounds bounds, Duration tick);

}  // namespace interlock
