#include "logic/filter/transitions.h"

#include <cmath>
#include <map>
#include <stdexcept>
#include <utility>

#include "logic/diagram/builder.h"
#include "logic/filter/evidence.h"

namespace interlock {
namespace {

using Step = std::pair<State, State>;

// The sum of each state's counts.
std::vector<double> totals_of(const Prior& prior, std::size_t states) {
  if (!(prior.doubt > 0 && prior.doubt <= 1)) throw std::invalid_argument("a prior's doubt must lie in (0, 1]");
  std::vector<double> totals(states);
  for (const auto& [from, to, count] : prior.counts) {
    if (from < states) totals[from] += count;
    if (from >= states || count < 0 || !std::isfinite(totals[from])) {
      throw std::invalid_argument("a prior needs states of the automaton, and finite counts of 0 or more");
    }
  }
  return totals;
}

// The mass of each terminal when every root has mass 1 and nothing is known.
std::vector<Wide> uniform_masses(const Automaton& automaton, const Pass& pass) {
  const Evidence unknown(automaton.variables());
  const std::vector<Wide> weights(unknown.weights().begin(), unknown.weights().end());
  std::vector<Wide> cells(pass.cells());
  const auto masses = pass.forward<SumProduct<Wide>>(weights, std::vector(automaton.states(), Wide(1)), cells);
  return {masses.begin(), masses.end()};
}

}  // namespace

Transitions weigh_transitions(const Automaton& automaton, const Prior& prior) {
  std::vector<Transitions::Arrival> arrivals(automaton.states());
  for (State state = 0; state < automaton.states(); ++state) arrivals[state] = {.state = state};
  if (prior.counts.empty()) {
    return {automaton.transitions(), std::move(arrivals), Pass(automaton.transitions(), automaton.states())};
  }

  // Each transition from a state with a prior gets a terminal of its own, so that one pass still serves all states.
  const std::vector<double> totals = totals_of(prior, automaton.states());
  DiagramBuilder builder(automaton.transitions().sizes());
  std::vector<NodeId> roots = builder.import(automaton.transitions());
  std::map<Step, std::size_t> terminals;
  for (State from = 0; from < automaton.states(); ++from) {
    if (totals[from] == 0) continue;
    roots[from] = builder.map(roots[from], [&](Terminal to) {
      const auto [entry, added] = terminals.try_emplace(Step(from, static_cast<State>(to)), arrivals.size());
      if (added) arrivals.push_back({.state = static_cast<State>(to), .weight = Wide(prior.doubt)});
      return static_cast<Terminal>(entry->second);
    });
  }
  Diagram diagram = builder.freeze(roots);
  Pass pass(diagram, arrivals.size());

  const std::vector<Wide> uniform = uniform_masses(automaton, pass);
  for (const auto& [from, to, count] : prior.counts) {
    if (count == 0) continue;
    const auto found = terminals.find({from, to});
    if (found == terminals.end()) throw std::invalid_argument("a prior counts a transition that the automaton lacks");
    arrivals[found->second].weight += Wide((1 - prior.doubt) * count / totals[from]) / uniform[found->second];
  }
  return {std::move(diagram), std::move(arrivals), std::move(pass)};
}

}  // namespace interlock
