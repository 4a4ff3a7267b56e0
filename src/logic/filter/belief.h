#pragma once

#include <array>
#include <span>
#include <vector>

#include "logic/automata/automaton.h"
#include "logic/filter/wide.h"

namespace interlock {

struct Share {
  State state = 0;
  Wide mass;
};

// A distribution over the states of an automaton. It holds every state that is possible, however unlikely, and no
// other.
class Belief {
 public:
  explicit Belief(State state = Automaton::kInitial) : shares_{{state, Wide(1)}} {}
  // In proportion to the masses, of which one must be positive. A state may repeat.
  explicit Belief(std::vector<Share> shares);

  // By ascending state, with masses that sum to 1.
  std::span<const Share> shares() const { return shares_; }
  Wide mass(State state) const;
  State likeliest() const;

  // Moves each state's mass to `to(state)`.
  void move(auto&& to) {
    for (Share& share : shares_) share.state = to(share.state);
    if (shares_.size() > 1) normalise();
  }

 private:
  friend class Filter;

  void normalise();

  std::vector<Share> shares_;
};

inline constexpr std::array kVerdicts{Verdict::violated, Verdict::satisfied, Verdict::currently_violated,
                                      Verdict::currently_satisfied};

// The probability of each verdict.
class Verdicts {
 public:
  // Probabilities this close are equal. Missing readings make exact ties common, and rounding must not settle them.
  static constexpr double kTie = 1e-12;

  Verdicts(const Automaton& automaton, const Belief& belief);

  double operator[](Verdict verdict) const { return probabilities_[static_cast<std::size_t>(verdict)]; }
  // That the trace is accepted if it ends here.
  double acceptance() const { return acceptance_; }
  // A tie goes to the worse verdict.
  Verdict likeliest() const;

 private:
  std::array<double, kVerdicts.size()> probabilities_{};
  double acceptance_ = 0;
};

}  // namespace interlock
