#include "logic/automata/formats.h"

#include <fmt/ranges.h>

#include <unordered_map>

#include "logic/diagram/builder.h"
#include "logic/syntax/temporal.h"

namespace interlock {
namespace {

// A string of DOT or HOA, which both escape with a backslash.
std::string in_quotes(std::string_view text) {
  std::string quoted = "\"";
  for (const char character : text) {
    if (character == '"' || character == '\\') quoted += '\\';
    quoted += character;
  }
  return quoted + '"';
}

// Graphviz reads HTML's entities in any label.
std::string dot_label(std::string_view text) {
  std::string label;
  for (std::size_t i = 0; i < text.size(); ++i) {
    label += text[i];
    if (text[i] == '&' && !text.substr(i).starts_with("& ")) label += "amp;";
  }
  return in_quotes(label);
}

std::string hoa_label(const Formula& guard, const std::unordered_map<std::string_view, std::size_t>& numbers) {
  using Kind = Formula::Kind;
  if (guard.kind == Kind::atom) return std::to_string(numbers.at(guard.name));
  if (guard.operands.empty()) return guard.kind == Kind::truth ? "t" : "f";
  std::vector<std::string> parts;
  for (const Formula& operand : guard.operands) {
    const std::string part = hoa_label(operand, numbers);
    parts.push_back(operand.kind == Kind::disjunction ? "(" + part + ")" : part);
  }
  if (guard.kind == Kind::negation) return "!" + parts.front();
  return fmt::to_string(fmt::join(parts, guard.kind == Kind::conjunction ? "&" : " | "));
}

}  // namespace

bool has_more_edges(const Automaton& automaton, std::size_t limit) {
  std::size_t edges = 0;
  for (State state = 0; state < automaton.states() && edges <= limit; ++state) {
    edges += automaton.successors(state).size();
  }
  return edges > limit;
}

std::vector<Edge> all_edges(const Automaton& automaton) {
  if (has_more_edges(automaton, kMaxEdges)) {
    throw OverBudget("the automaton has too many edges to write down: more than the limit of {}", kMaxEdges);
  }
  std::vector<Edge> edges;
  std::size_t symbols = 0;
  for (State state = 0; state < automaton.states(); ++state) {
    for (Edge& edge : edges_from(automaton, state)) {
      symbols += size_of(edge.guard);
      edges.push_back(std::move(edge));
    }
    check_guard_symbols(symbols);
  }
  return edges;
}

std::string to_dot(const Automaton& automaton) {
  const std::vector<Edge> edges = all_edges(automaton);
  std::string text = "digraph {\n  rankdir=LR\n  start [shape=point]\n";
  for (State state = 0; state < automaton.states(); ++state) {
    text += fmt::format("  {} [shape={}{}]\n", state, automaton.accepting(state) ? "doublecircle" : "circle",
                        automaton.verdict(state) == Verdict::violated ? ", style=filled" : "");
  }
  text += fmt::format("  start -> {}\n", Automaton::kInitial);
  for (const Edge& edge : edges) {
    text += fmt::format("  {} -> {} [label={}]\n", edge.from, edge.to, dot_label(to_ltlf(edge.guard)));
  }
  return text + "}\n";
}

std::string to_hoa(const Automaton& automaton) {
  std::string text = fmt::format("HOA: v1\nStates: {}\nStart: {}\nAP: {}", automaton.states(), Automaton::kInitial,
                                 automaton.variables().size());
  std::unordered_map<std::string_view, std::size_t> numbers;
  for (const Variable& variable : automaton.variables()) {
    if (!variable.is_boolean()) throw std::invalid_argument("HOA has only Boolean variables");
    numbers.emplace(variable.name, numbers.size());
    text += " " + in_quotes(variable.name);
  }
  text +=
      "\nacc-name: Buchi\nAcceptance: 1 Inf(0)\n"
      "properties: trans-labels explicit-labels state-acc complete deterministic\n--BODY--\n";
  State listed = 0;
  for (const Edge& edge : all_edges(automaton)) {
    if (edge.from == listed)
      text += fmt::format("State: {}{}\n", listed++, automaton.accepting(edge.from) ? " {0}" : "");
    text += fmt::format("[{}] {}\n", hoa_label(edge.guard, numbers), edge.to);
  }
  return text + "--END--\n";
}

}  // namespace interlock
