#include "logic/rules/cycles.h"

#include <ranges>

namespace interlock {
namespace {

using Graph = std::vector<std::vector<std::size_t>>;  // Each node's successors.

// The labels that `formula` joins by `connective` alone.
void collect(const Formula& formula, Formula::Kind connective, LabelNames& names, std::vector<std::size_t>& labels) {
  if (formula.kind == Formula::Kind::atom) labels.push_back(names.add(formula.name));
  if (formula.kind != connective) return;
  for (const Formula& operand : formula.operands) collect(operand, connective, names, labels);
}

// Depth first from `root` through the nodes not yet `seen`, appending each when it is finished.
void search(const Graph& graph, std::size_t root, std::vector<bool>& seen, std::vector<std::size_t>& finished) {
  std::vector<std::pair<std::size_t, std::size_t>> path;  // A node, and how many successors it has tried.
  const auto enter = [&](std::size_t node) {
    if (!seen[node]) path.emplace_back(node, 0);
    seen[node] = true;
  };
  for (enter(root); !path.empty();) {
    auto& [node, tried] = path.back();
    if (tried < graph[node].size()) {
      enter(graph[node][tried++]);
    } else {
      finished.push_back(node);
      path.pop_back();
    }
  }
}

// Kosaraju's algorithm. Each strongly connected component is sorted, and so is their list.
std::vector<std::vector<std::size_t>> components(const Graph& graph) {
  Graph reversed(graph.size());
  std::vector<bool> seen(graph.size());
  std::vector<std::size_t> order;
  for (std::size_t node = 0; node < graph.size(); ++node) {
    for (const std::size_t successor : graph[node]) reversed[successor].push_back(node);
    search(graph, node, seen, order);
  }
  seen.assign(graph.size(), false);
  std::vector<std::vector<std::size_t>> found;
  for (const std::size_t root : std::views::reverse(order)) {
    if (seen[root]) continue;
    search(reversed, root, seen, found.emplace_back());
    std::ranges::sort(found.back());
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace

std::vector<Cycle> find_cycles(const Rules& rules) {
  // The nodes are the labels, then the rules: a premise leads to its rule, and the rule to its conclusions.
  LabelNames names = labels_of(rules);
  const std::size_t first_rule = names.size();
  Graph graph(first_rule + rules.size());
  for (std::size_t i = 0; i < rules.size(); ++i) {
    const Formula& formula = rules[i].formula;
    if (formula.kind != Formula::Kind::implication) continue;
    std::vector<std::size_t> premises;
    collect(formula.operands[0], Formula::Kind::disjunction, names, premises);
    for (const std::size_t premise : premises) graph[premise].push_back(first_rule + i);
    collect(formula.operands[1], Formula::Kind::conjunction, names, graph[first_rule + i]);
  }

  std::vector<Cycle> cycles;
  for (const std::vector<std::size_t>& component : components(graph)) {
    Cycle cycle;
    for (const std::size_t node : component) {
      if (node < first_rule) {
        cycle.labels.push_back(names[node]);
      } else {
        cycle.rules.push_back(node - first_rule);
      }
    }
    if (cycle.labels.size() > 1) cycles.push_back(std::move(cycle));
  }
  return cycles;
}

}  // namespace interlock
