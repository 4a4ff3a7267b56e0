#include "logic/rules/groups.h"

#include <map>
#include <ranges>

namespace interlock {

NodeId condition_of(const Circuit& circuit, DiagramBuilder& builder, const std::function<NodeId(std::size_t)>& input) {
  std::vector<NodeId> nodes;
  nodes.reserve(circuit.inputs.size() + circuit.gates.size());
  const auto of = [&](Literal literal) {
    return literal > 0 ? nodes[node_of(literal)] : builder.negation(nodes[node_of(literal)]);
  };
  for (const std::size_t column : circuit.inputs) nodes.push_back(input(column));
  for (const std::vector<Literal>& gate : circuit.gates) {
    NodeId all = Nodes::kTrue;
    for (const Literal literal : gate | std::views::reverse) all = builder.conjunction(of(literal), all);
    nodes.push_back(all);
  }
  return of(circuit.output);
}

std::vector<RuleGroup> group_rules(std::span<const Circuit> circuits, std::span<const std::size_t> chosen) {
  std::map<std::size_t, std::vector<std::size_t>> rules_of;  // Of each label that is in no group yet.
  for (const std::size_t rule : chosen) {
    for (const std::size_t label : circuits[rule].inputs) rules_of[label].push_back(rule);
  }
  std::vector<RuleGroup> groups;
  std::vector<bool> placed(circuits.size());
  for (const std::size_t first : chosen) {
    if (placed[first]) continue;
    RuleGroup& group = groups.emplace_back();
    for (std::vector waiting{first}; !waiting.empty();) {
      const std::size_t rule = waiting.back();
      waiting.pop_back();
      if (placed[rule]) continue;
      placed[rule] = true;
      group.rules.push_back(rule);
      for (const std::size_t label : circuits[rule].inputs) {
        const auto own = rules_of.extract(label);
        if (own.empty()) continue;
        group.labels.push_back(label);
        waiting.insert(waiting.end(), own.mapped().rbegin(), own.mapped().rend());
      }
    }
  }
  return groups;
}

GroupDiagram compile_group(const RuleGroup& group, std::span<const Circuit> circuits,
                           const std::vector<bool>& excusable, std::size_t max_nodes) {
  check_nodes(group.labels.size() + group.rules.size(), std::min(max_nodes, kMaxVariables));
  std::map<std::size_t, std::size_t> places;
  for (const std::size_t label : group.labels) places.emplace(label, places.size());
  // A rule's excuse comes right after its last label, so that no path has to remember it.
  std::vector<std::vector<std::size_t>> due(group.labels.size() + 1);
  for (const std::size_t rule : group.rules) {
    std::size_t end = 0;
    for (const std::size_t label : circuits[rule].inputs) end = std::max(end, places[label] + 1);
    due[end].push_back(rule);
  }
  std::vector<GroupDiagram::Meaning> variables;
  std::map<std::size_t, std::size_t> excuses;
  for (std::size_t end = 0; end < due.size(); ++end) {
    if (end > 0) {
      places[group.labels[end - 1]] = variables.size();
      variables.push_back({false, group.labels[end - 1]});
    }
    for (const std::size_t rule : due[end]) {
      if (!excusable[rule]) continue;
      excuses[rule] = variables.size();
      variables.push_back({true, rule});
    }
  }

  DiagramBuilder builder(std::vector<std::uint32_t>(variables.size(), 2), max_nodes);
  NodeId all = Nodes::kTrue;
  for (const std::size_t rule : due | std::views::join | std::views::reverse) {
    NodeId kept = condition_of(circuits[rule], builder, [&](std::size_t label) {
      return builder.node(places[label], Nodes::kFalse, Nodes::kTrue);
    });
    if (excusable[rule]) kept = builder.disjunction(kept, builder.node(excuses[rule], Nodes::kFalse, Nodes::kTrue));
    all = builder.conjunction(kept, all);
  }
  return {builder.freeze({&all, 1}), std::move(variables)};
}

std::vector<Circuit> to_circuits(const Rules& rules, const LabelNames& names) {
  require_labels(rules, names);
  std::vector<Circuit> circuits;
  circuits.reserve(rules.size());
  for (const Rule& rule : rules) circuits.push_back(to_circuit(rule.formula, names));
  return circuits;
}

}  // namespace interlock
