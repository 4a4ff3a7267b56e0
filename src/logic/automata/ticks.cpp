#include "logic/automata/ticks.h"

#include <numeric>

#include "logic/syntax/dialects.h"

namespace interlock {

TimeBounds time_bounds(const Formula& formula) {
  TimeBounds all;
  if (formula.bounds && formula.bounds->timed)
    all = {formula.bounds->last == 0 ? std::chrono::seconds(1)
                                     : Duration(std::gcd(formula.bounds->first, formula.bounds->last)),
           Duration(formula.bounds->last)};
  for (const Formula& operand : formula.operands) {
    const TimeBounds own = time_bounds(operand);
    all = {Duration(std::gcd(all.divisor.count(), own.divisor.count())), std::max(all.longest, own.longest)};
  }
  return all;
}

Bounds in_ticks(Bounds bounds, Duration tick) {
  if (!bounds.timed) return bounds;
  for (std::uint64_t* bound : {&bounds.first, &bounds.last}) {
    const Duration time(*bound);
    if (time % tick != Duration(0))
      throw InputError("the bound {} is no whole number of ticks of {}; give another --tick", to_string(time),
                       to_string(tick));
    if (time / tick > kMaxBound) {
      throw InputError("the bound {} is over the limit of {} ticks of {}; give a longer --tick", to_string(time),
                       kMaxBound, to_string(tick));
    }
    *bound = time / tick;
  }
  return bounds;
}

}  // namespace interlock
