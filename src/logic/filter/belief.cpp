#include "logic/filter/belief.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace interlock {

Belief::Belief(std::vector<Share> shares) : shares_(std::move(shares)) {
  if (std::ranges::any_of(shares_, [](const Share& share) { return share.mass < Wide(); })) {
    throw std::invalid_argument("a state's mass is negative");
  }
  normalise();
}

Wide Belief::mass(State state) const {
  const auto found = std::ranges::lower_bound(shares_, state, {}, &Share::state);
  return found != shares_.end() && found->state == state ? found->mass : Wide();
}

State Belief::likeliest() const { return std::ranges::max_element(shares_, std::less(), &Share::mass)->state; }

void Belief::normalise() {
  if (!std::ranges::is_sorted(shares_, {}, &Share::state)) std::ranges::sort(shares_, {}, &Share::state);
  Wide total;
  std::size_t kept = 0;
  for (const Share& share : shares_) {
    if (share.mass.is_zero()) continue;
    total += share.mass;
    if (kept > 0 && shares_[kept - 1].state == share.state) {
      shares_[kept - 1].mass += share.mass;
    } else {
      shares_[kept++] = share;
    }
  }
  if (kept == 0) throw std::invalid_argument("a belief needs a state with some mass");
  shares_.resize(kept);
  for (Share& share : shares_) share.mass = share.mass / total;
}

Verdicts::Verdicts(const Automaton& automaton, const Belief& belief) {
  for (const auto& [state, mass] : belief.shares()) {
    probabilities_[static_cast<std::size_t>(automaton.verdict(state))] += mass.to_double();
  }
  // Dividing by the total makes a verdict that all states agree on exactly 1.
  const double accepted = (*this)[Verdict::satisfied] + (*this)[Verdict::currently_satisfied];
  const double total = accepted + ((*this)[Verdict::violated] + (*this)[Verdict::currently_violated]);
  acceptance_ = std::abs(accepted / total - 0.5) < kTie ? 0.5 : accepted / total;
  for (double& probability : probabilities_) probability /= total;
}

Verdict Verdicts::likeliest() const {
  Verdict best = Verdict::violated;
  for (const Verdict verdict : {Verdict::currently_violated, Verdict::currently_satisfied, Verdict::satisfied}) {
    if ((*this)[verdict] > (*this)[best] + kTie) best = verdict;
  }
  return best;
}

}  // namespace interlock
