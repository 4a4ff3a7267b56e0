#include "trace/stored_states.h"

#include <nlohmann/json.hpp>
#include <set>

#include "logic/automata/paths.h"

namespace interlock {

Json states_json(const Automaton& automaton) {
  const ShortestPaths paths(automaton);
  Json states = Json::array();
  for (State state = 1; state < automaton.states(); ++state) {
    const Assignment step = paths.step_into(automaton, state);
    Json values;
    for (std::size_t i = 0; i < step.size(); ++i) {
      values[automaton.variables()[i].name] = automaton.variables()[i].values[step[i]];
    }
    states.push_back({{"after", paths.before(state)}, {"values", values}});
  }
  return states;
}

std::vector<State> read_states(const Json& stored, const Automaton& automaton) {
  std::vector<State> states{Automaton::kInitial};
  for (const Json& state : stored) {
    Assignment step;
    for (const Variable& variable : automaton.variables()) {
      const auto value = std::ranges::find(variable.values, state.at("values").at(variable.name).get<std::string>());
      if (value == variable.values.end()) throw std::invalid_argument("a state names a value that the spec lacks");
      step.push_back(value - variable.values.begin());
    }
    states.push_back(automaton.next(states.at(state.at("after").get<std::size_t>()), step));
  }
  if (states.size() != automaton.states() || std::set(states.begin(), states.end()).size() != states.size()) {
    throw std::invalid_argument("its states are not those of the spec");
  }
  return states;
}

}  // namespace interlock
