#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "logic/automata/automaton.h"
#include "logic/filter/belief.h"
#include "logic/filter/evidence.h"
#include "logic/filter/letters.h"
#include "logic/filter/transitions.h"

namespace interlock {

// The exact distribution over an automaton's states, step by step:
//
//   next(t)  ~  sum over states s, and assignments x that lead from s to t, of  belief(s) * evidence(x) * prior(s, t)
//
// A filter never changes, so threads and streams share one. Each owns a Belief, which starts at the initial state.
class Filter {
 public:
  explicit Filter(Automaton automaton, const Prior& prior = {});

  const Automaton& automaton() const { return automaton_; }
  const Transitions& transitions() const { return transitions_; }

  // A step with a certain value for each variable, which must lie in its domain. It walks one path for each state.
  void advance(Belief& belief, std::span<const std::uint32_t> values) const;
  // A step with evidence about the automaton's variables. Unless that is certain, it takes one weighted pass.
  void advance(Belief& belief, const Evidence& evidence) const;

 private:
  Automaton automaton_;
  Transitions transitions_;
  std::optional<Letters> letters_;
};

}  // namespace interlock
