// For each formula on standard input, in Spot's syntax, prints its automaton's diagram as a line of JSON. Unlike a list
// of edges, that is never much larger than the automaton. A node is [variable, low, high], and state s is -1 - s.

#include <fmt/format.h>

#include <iostream>
#include <string>

#include "logic/automata/compile.h"
#include "logic/syntax/scanner.h"
#include "logic/syntax/temporal.h"

namespace interlock {
namespace {

void print(const Automaton& automaton) {
  const Diagram& diagram = automaton.transitions();
  const auto number = [&](NodeId node) {
    return Nodes::is_terminal(node) ? -1 - diagram.value(node) : static_cast<Terminal>(Nodes::slot(node));
  };
  const auto comma = [](std::size_t index) { return index == 0 ? "" : ","; };
  fmt::print(R"({{"atoms":[)");
  for (std::size_t i = 0; i < automaton.variables().size(); ++i) {
    fmt::print("{}{}", comma(i), quote(automaton.variables()[i].name));
  }
  fmt::print(R"(],"states":[)");
  for (State state = 0; state < automaton.states(); ++state) {
    fmt::print("{}[{},{}]", comma(state), number(diagram.roots()[state]), automaton.accepting(state));
  }
  fmt::print(R"(],"nodes":[)");
  diagram.for_each_node([&](NodeId node) {
    fmt::print("{}[{},{},{}]", comma(Nodes::slot(node)), diagram.variable(node), number(diagram.child(node, 0)),
               number(diagram.child(node, 1)));
  });
  fmt::print("]}}\n");
}

}  // namespace
}  // namespace interlock

int main() try {
  for (std::string line; std::getline(std::cin, line);) {
    interlock::print(interlock::compile(interlock::parse_formula(line, {.syntax = interlock::Syntax::spot})));
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
