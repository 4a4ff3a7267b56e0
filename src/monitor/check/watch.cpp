#include "monitor/check/watch.h"

namespace interlock {

std::optional<Violation> Watch::violation() const {
  const Automaton& automaton = filter_->automaton();
  const Verdicts now = verdicts();
  const Verdict likeliest = now.likeliest();
  if (now.acceptance() > 0.5 && likeliest != Verdict::violated && likeliest != Verdict::currently_violated) return {};

  const bool for_good = now[Verdict::violated] + Verdicts::kTie >= now[Verdict::currently_violated];
  const Trail* trail = for_good ? explainer_.violation() : explainer_.pending(automaton);
  if (trail == nullptr) return {};
  const Trail::Move& last = trail->moves().back();
  return Violation{for_good, last.step, automaton.obligation(for_good ? last.from : last.to), *trail};
}

}  // namespace interlock
