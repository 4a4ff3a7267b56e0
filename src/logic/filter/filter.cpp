#include "logic/filter/filter.h"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace interlock {
namespace {

// A product above this has all of a double's digits.
constexpr double kSmallestProduct = 1e-290;

// One pass in the number type T, from masses that are given in multiples of `unit`. Adds what arrives to `next`.
template <class T>
void spread(const Transitions& transitions, std::span<const Share> shares, Wide unit, std::span<const T> weights,
            std::vector<Share>& next) {
  thread_local std::vector<T> roots;
  thread_local std::vector<T> cells;
  roots.assign(transitions.diagram.roots().size(), T());
  cells.resize(transitions.pass.cells());
  for (const auto& [state, mass] : shares) {
    if constexpr (std::is_same_v<T, Wide>) {
      roots[state] = mass / unit;
    } else {
      roots[state] = (mass / unit).to_double();
    }
  }
  const std::span<const T> masses = transitions.pass.forward<SumProduct<T>>(weights, roots, cells);
  for (std::size_t terminal = 0; terminal < masses.size(); ++terminal) {
    const Wide mass(masses[terminal]);
    const auto& [state, weight] = transitions.arrivals[terminal];
    if (!mass.is_zero()) next.push_back({state, mass * unit * weight});
  }
}

// Doubles are several times faster, and are used whenever no product in the pass can leave their range.
void spread(const Transitions& transitions, std::span<const Share> shares, const Evidence& evidence,
            std::vector<Share>& next) {
  if (shares.empty()) return;
  const auto [least, most] = std::ranges::minmax_element(shares, std::less(), &Share::mass);
  if ((least->mass / most->mass).to_double() * evidence.least_probability() > kSmallestProduct) {
    spread<double>(transitions, shares, most->mass, evidence.weights(), next);
  } else {
    const std::vector<Wide> weights(evidence.weights().begin(), evidence.weights().end());
    spread<Wide>(transitions, shares, most->mass, weights, next);
  }
}

// The same through the letters. Their pass sees no state's mass, and the rest takes time only for the states given.
void spread(const Transitions& transitions, const Letters& letters, std::span<const Share> shares,
            const Evidence& evidence, std::vector<Share>& next) {
  thread_local std::vector<double> cells;
  thread_local std::vector<std::size_t> places;  // Where a terminal's share is in `next`, plus 1. Between calls, 0.
  cells.resize(letters.pass.cells());
  places.resize(std::max(places.size(), transitions.arrivals.size()));
  const auto chances = letters.pass.forward<SumProduct<double>>(evidence.weights(), std::array{1.0}, cells);
  for (std::size_t letter = 0; letter < chances.size(); ++letter) {
    if (chances[letter] == 0) continue;
    const Wide chance(chances[letter]);
    for (const auto& [state, mass] : shares) {
      const std::uint32_t terminal = letters.terminals(state, letter);
      if (places[terminal] == 0) {
        next.emplace_back(terminal, mass * chance);
        places[terminal] = next.size();
      } else {
        next[places[terminal] - 1].mass += mass * chance;
      }
    }
  }
  for (Share& share : next) {
    places[share.state] = 0;
    const auto& [state, weight] = transitions.arrivals[share.state];
    share = {state, share.mass * weight};
  }
}

}  // namespace

Filter::Filter(Automaton automaton, const Prior& prior)
    : automaton_(std::move(automaton)),
      transitions_(weigh_transitions(automaton_, prior)),
      letters_(find_letters(transitions_.diagram)) {}

void Filter::advance(Belief& belief, std::span<const std::uint32_t> values) const {
  if (values.size() != automaton_.variables().size()) throw std::invalid_argument("a step needs every variable");
  if (belief.shares_.size() == 1) {
    belief.shares_.front().state = automaton_.next(belief.shares_.front().state, values);
    return;
  }
  for (Share& share : belief.shares_) {
    const auto& [state, weight] = transitions_.follow(share.state, values);
    share = {state, share.mass * weight};
  }
  belief.normalise();
}

void Filter::advance(Belief& belief, const Evidence& evidence) const {
  if (evidence.weights().size() != transitions_.pass.weights()) {
    throw std::invalid_argument("the evidence is about another automaton's variables");
  }
  if (evidence.is_certain()) {
    advance(belief, evidence.values());
    return;
  }
  // A state with one successor skips the pass. In a long run a sink holds nearly all the mass, and the other states
  // then still lie within a double's range of each other.
  thread_local std::vector<Share> branching;
  thread_local std::vector<Share> direct;
  branching.clear();
  direct.clear();
  for (const Share& share : belief.shares_) {
    if (Nodes::is_terminal(transitions_.diagram.roots()[share.state])) {
      const auto& [state, weight] = transitions_.follow(share.state, {});
      direct.push_back({state, share.mass * weight});
    } else {
      branching.push_back(share);
    }
  }
  if (branching.empty() && direct.size() == 1) {
    belief.shares_.front().state = direct.front().state;
    return;
  }
  belief.shares_.clear();
  if (letters_ && evidence.least_probability() > kSmallestProduct) {
    spread(transitions_, *letters_, branching, evidence, belief.shares_);
  } else {
    spread(transitions_, branching, evidence, belief.shares_);
  }
  belief.shares_.insert(belief.shares_.end(), direct.begin(), direct.end());
  belief.normalise();
}

}  // namespace interlock
