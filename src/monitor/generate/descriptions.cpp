#include "monitor/generate/descriptions.h"

#include <fmt/ranges.h>

#include <map>

#include "data/tables/writing.h"

namespace interlock {
namespace {

// A JSON string is a YAML string.
std::string flow_map(const std::map<std::string, std::string>& entries) {
  std::vector<std::string> pairs;
  pairs.reserve(entries.size());
  for (const auto& [key, value] : entries) pairs.push_back(json_string(key) + ": " + value);
  return fmt::format("{{{}}}", fmt::join(pairs, ", "));
}

}  // namespace

std::string automaton_yaml(const Automaton& automaton, const std::vector<std::vector<EdgeLabel>>& edges) {
  std::vector<State> states;
  std::vector<State> accepting;
  std::string transitions;
  for (State state = 0; state < automaton.states(); ++state) {
    states.push_back(state);
    if (automaton.accepting(state)) accepting.push_back(state);
    transitions += fmt::format("{}:\n", state);
    for (const EdgeLabel& edge : edges[state])
      transitions += fmt::format("  {}: {}\n", edge.to, json_string(edge.guard));
  }
  return fmt::format("states: {}\ninitial: {}\naccepting: {}\n{}", states, Automaton::kInitial, accepting, transitions);
}

std::string mappings_yaml(const Spec& spec, const Knowledge& knowledge) {
  std::string text;
  for (std::size_t i = 0; i < knowledge.predicates.size(); ++i) {
    const GroundPredicate& predicate = knowledge.predicates[i];
    const Spec::Predicate& definition = spec.predicates[predicate.definition];
    std::map<std::string, std::string> streams;
    std::map<std::string, std::string> substitutions;
    for (std::size_t at = 0; at < predicate.variables.size(); ++at) {
      const Spec::Variable& variable = spec.variables[knowledge.declarations[predicate.variables[at]]];
      streams[variable.name] = fmt::format("{{direction: {}, name: {}}}", variable.is_input ? "input" : "output",
                                           json_string(variable.stream));
      if (at < definition.parameters.size()) substitutions[definition.parameters[at]] = json_string(variable.name);
    }
    text += fmt::format("p_{}:\n  constraint: {}\n  orphan: {}\n  predicate: {}\n  streams: {}\n  substitutions: {}\n",
                        i, definition.expression ? json_string(definition.expression->text) : "null", predicate.orphan,
                        json_string(definition.name), flow_map(streams), flow_map(substitutions));
  }
  return text;
}

std::string domain_values_yaml(const Spec& spec) {
  std::string text;
  for (std::size_t split = 0; split < spec.splits.size(); ++split) {
    text += json_string(spec.splits[split].name) + ":\n";
    for (const Spec::Variable& variable : spec.variables) {
      const Spec::Type& type = spec.types[variable.types[split]];
      std::vector<std::string> values;
      values.reserve(type.values.size());
      for (const Spec::Value& value : type.values)
        values.push_back(type.kind == Spec::Type::Kind::names ? json_string(value.name) : value.name);
      text += fmt::format("  {}: [{}]\n", json_string(variable.name), fmt::join(values, ", "));
    }
  }
  return text;
}

}  // namespace interlock
