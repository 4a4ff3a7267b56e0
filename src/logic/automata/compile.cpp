#include "logic/automata/compile.h"

#include "logic/automata/composition.h"
#include "logic/automata/obligations.h"
#include "logic/automata/order.h"

namespace interlock {
namespace {

// The states of the result are the moves of the machine, which all differ if it is minimal.
Automaton to_automaton(Machine machine, std::vector<Variable> variables, bool accepts_empty,
                       Automaton::Obligations obligations, const CompileOptions& options) {
  constexpr State kUnseen = PairMap::kAbsent;
  std::vector<State> numbers(2 * machine.roots().size(), kUnseen);
  std::vector<Terminal> moves;
  const auto number = [&](Terminal move) {
    if (numbers[move] == kUnseen) {
      numbers[move] = static_cast<State>(moves.size());
      moves.push_back(move);
    }
    return numbers[move];
  };
  number(move_to(0, accepts_empty));
  Diagram transitions = std::move(machine).renamed(number);
  check_states(moves.size(), options.max_states);
  std::vector<NodeId> roots;
  std::vector<bool> accepting;
  for (const Terminal move : moves) {
    roots.push_back(transitions.roots()[state_of(move)]);
    accepting.push_back(accepts(move));
  }
  return {std::move(variables), std::move(transitions).with_roots(std::move(roots)), std::move(accepting),
          std::move(obligations)};
}

// The minimal automaton of `source` with other transitions, `roots` of `nodes`, over `variables`.
Automaton rebuild(const Automaton& source, std::vector<Variable> variables, const Nodes& nodes,
                  std::span<const NodeId> roots, std::function<Assignment(const Assignment&)> translate,
                  const CompileOptions& options) {
  Exploration reachable(nodes.sizes(), options);
  Mapping moves(reachable.builder(), nodes,
                [&](Terminal state) { return move_to(reachable.state(state), source.accepting(state)); });
  reachable.state(Automaton::kInitial);
  Machine machine = std::move(reachable).run([&](State state, State /*unused*/) { return moves(roots[state]); });
  return to_automaton(minimal(std::move(machine), options), std::move(variables), source.accepting(Automaton::kInitial),
                      obligations_through(source, std::move(translate)), options);
}

}  // namespace

Automaton compile(const Formula& formula, const CompileOptions& options) {
  const Terms terms(formula);
  const std::vector<std::uint32_t> levels = order_atoms(terms);
  std::vector<Variable> variables(levels.size());
  for (std::size_t i = 0; i < levels.size(); ++i) variables[levels[i]].name = terms.atoms()[i];
  return to_automaton(translate(terms, levels, options), std::move(variables), options.empty == EmptyTrace::accept,
                      obligations_of(formula), options);
}

Automaton minimise(const Automaton& automaton, const CompileOptions& options) {
  return rebuild(automaton, automaton.variables(), automaton.transitions(), automaton.transitions().roots(),
                 std::identity(), options);
}

Automaton substitute(const Automaton& automaton, std::vector<Variable> variables, const Diagram& definitions,
                     const CompileOptions& options) {
  DiagramBuilder builder(sizes_of(variables), options.max_nodes);
  const std::vector<NodeId> roots = builder.compose(automaton.transitions(), builder.import(definitions));
  const auto translate = [definitions](const Assignment& step) {
    Assignment values;
    for (const NodeId root : definitions.roots()) values.push_back(definitions.evaluate(root, step));
    return values;
  };
  return rebuild(automaton, std::move(variables), builder, roots, translate, options);
}

}  // namespace interlock
