#include "logic/automata/outline.h"

#include <nlohmann/json.hpp>

#include "logic/automata/guards.h"
#include "logic/diagram/builder.h"
#include "logic/syntax/temporal.h"

namespace interlock {
namespace {

// A guard calls a class of readings `IAS=< 60`, which a person reads as `IAS < 60`.
void spell_out_tests(Formula& guard, const std::vector<Variable>& variables) {
  for (Formula& operand : guard.operands) spell_out_tests(operand, variables);
  if (guard.kind != Formula::Kind::atom) return;
  for (const Variable& variable : variables) {
    if (variable.is_boolean() || !guard.name.starts_with(variable.name + "=")) continue;
    const std::string value = guard.name.substr(variable.name.size() + 1);
    if (std::ranges::count(variable.values, value) == 0) continue;
    guard.name = fmt::format("({} {}{})", variable.name, value.find_first_of("<>=") == 0 ? "" : "= ", value);
    guard.is_spelt_out = true;
    return;
  }
}

Json state_json(const Automaton& automaton, State state, std::size_t successors) {
  constexpr std::size_t kMostEdges = 32;
  Json json{{"state", state},
            {"verdict", to_string(automaton.verdict(state))},
            {"accepting", automaton.accepting(state)},
            {"obligation", ""},
            {"successors", successors},
            {"edges", Json::array()}};
  try {
    json["obligation"] = automaton.obligation(state);
    if (successors > kMostEdges) return json;
    for (Edge& edge : edges_from(automaton, state)) {
      spell_out_tests(edge.guard, automaton.variables());
      json["edges"].push_back({{"to", edge.to}, {"guard", to_ltlf(edge.guard)}});
    }
  } catch (const OverBudget&) {
    json["edges"] = Json::array();
  }
  return json;
}

}  // namespace

Json outline_json(const Automaton& automaton) {
  constexpr std::size_t kMostStates = 40;
  Json nearest = Json::array();
  std::vector<State> found{Automaton::kInitial};
  for (std::size_t i = 0; i < found.size(); ++i) {
    const std::vector<State> successors = automaton.successors(found[i]);
    nearest.push_back(state_json(automaton, found[i], successors.size()));
    for (const State next : successors) {
      if (found.size() < kMostStates && std::ranges::count(found, next) == 0) found.push_back(next);
    }
  }
  return {{"states", automaton.states()}, {"nearest", std::move(nearest)}};
}

}  // namespace interlock
