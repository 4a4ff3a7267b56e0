#include "monitor/generate/walks.h"

#include <algorithm>
#include <cmath>

namespace interlock {
namespace {

// Of states times steps, in the table of what can still be reached.
constexpr std::size_t kMaxCells = 200'000'000;

// An index in proportion to its weight, or uniformly if all are zero.
std::size_t draw(const std::vector<double>& weights, Random& random) {
  double total = 0;
  for (const double weight : weights) total += weight;
  if (total == 0) return random.below(weights.size());
  double left = random.uniform() * total;
  std::size_t chosen = 0;
  for (std::size_t i = 0; i < weights.size() && left >= 0; ++i) {
    if (weights[i] > 0) chosen = i;
    left -= weights[i];
  }
  return chosen;
}

}  // namespace

Walker::Walker(const Spec& spec, const Automaton& automaton, std::vector<std::vector<State>> successors)
    : spec_(spec), successors_(std::move(successors)) {
  const std::size_t states = automaton.states();
  for (State state = 0; state < states; ++state) {
    const bool loops = std::ranges::count(successors_[state], state) > 0;
    const Class sink = automaton.accepting(state) ? accepting_sink : rejecting_sink;
    classes_.push_back(!loops ? plain : successors_[state].size() > 1 ? looping : sink);
  }
  for (const bool accepted : {false, true}) {
    std::vector<std::vector<bool>>& rows = can_end_[accepted];
    std::vector<bool> row(states);
    for (State state = 0; state < states; ++state) row[state] = automaton.accepting(state) == accepted;
    while (rows.size() <= spec.length.value_or(Spec::Length{}).max && (rows.empty() || row != rows.back())) {
      if (rows.size() * states > kMaxCells) {
        throw InputError(Location{spec.file}, "the length times the {} states passes the limit of {}", states,
                         kMaxCells);
      }
      rows.push_back(row);
      for (State state = 0; state < states; ++state) {
        row[state] = std::ranges::any_of(successors_[state], [&](State next) -> bool { return rows.back()[next]; });
      }
    }
  }
}

bool Walker::can_end(bool accepted, std::size_t steps, State state) const {
  return can_end_[accepted][std::min(steps, can_end_[accepted].size() - 1)][state];
}

double Walker::weight(Class of, std::size_t times_offered) const {
  if (of == plain) return 1;
  const Avoidance& policy = of == looping          ? spec_.self_loops
                            : of == accepting_sink ? spec_.accepting_sinks
                                                   : spec_.rejecting_sinks;
  const double grown = static_cast<double>(times_offered + 1) * policy.rate;
  return policy.decay == Avoidance::Decay::linear ? std::min(1.0, grown) : -std::expm1(-grown);
}

std::vector<State> Walker::walk(bool accepted, std::size_t steps, Random& random) const {
  std::vector<State> path{Automaton::kInitial};
  std::array<std::size_t, plain + 1> offered{};
  std::vector<State> candidates;
  std::vector<double> weights;
  while (steps-- > 0) {
    candidates.clear();
    weights.clear();
    for (const State next : successors_[path.back()]) {
      if (!can_end(accepted, steps, next)) continue;
      candidates.push_back(next);
      weights.push_back(weight(classes_[next], offered[classes_[next]]));
    }
    for (const State next : candidates) ++offered[classes_[next]];
    const Class entered = classes_[path.emplace_back(candidates[draw(weights, random)])];
    if (entered == accepting_sink && spec_.truncate_accepting) break;
    if (entered == rejecting_sink && spec_.truncate_rejecting) break;
  }
  return path;
}

}  // namespace interlock
