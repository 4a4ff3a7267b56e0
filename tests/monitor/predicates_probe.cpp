// For tests/oracles/test_predicates.py: prints the names of a spec's variables, and then a line for each assignment
// that its prefix allows, with the values and a 0 or 1 for each ground predicate.
#include <cstdio>

#include "monitor/knowledge.h"

namespace {

using namespace interlock;

void print_solutions(const Knowledge& knowledge) {
  const std::vector<Variable>& variables = knowledge.automaton.variables();
  for (const Variable& variable : variables) fmt::print("{} ", variable.name);
  fmt::print("\n");
  Assignment values(variables.size());
  for (std::size_t carry = 0; carry < values.size();) {
    if (knowledge.possible.evaluate(knowledge.possible.roots().front(), values) != 0) {
      for (std::size_t i = 0; i < values.size(); ++i) fmt::print("{} ", variables[i].values[values[i]]);
      for (const NodeId root : knowledge.truths.roots()) fmt::print("{}", knowledge.truths.evaluate(root, values));
      fmt::print("\n");
    }
    for (carry = 0; carry < values.size() && ++values[carry] == variables[carry].values.size();) values[carry++] = 0;
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc != 2) throw InputError("usage: predicates_probe SPEC");
    print_solutions(compile_knowledge(read_spec(argv[1])));
    return 0;
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 2;
  }
}
