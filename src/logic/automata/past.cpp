#include "logic/automata/past.h"

#include <array>
#include <map>
#include <ranges>

#include "logic/automata/ticks.h"
#include "logic/syntax/temporal.h"

namespace interlock {
namespace {

using Kind = Formula::Kind;

// A formula without temporal operators, where an atom is `of_atom(name)`.
NodeId condition_of(const Formula& formula, DiagramBuilder& builder, const auto& of_atom) {
  std::vector<NodeId> parts;
  parts.reserve(formula.operands.size());
  for (const Formula& operand : formula.operands) parts.push_back(condition_of(operand, builder, of_atom));
  if (formula.kind == Kind::atom) return of_atom(formula.name);
  if (formula.kind == Kind::negation) return builder.negation(parts[0]);
  if (formula.kind == Kind::implication) return builder.if_then_else(parts[0], parts[1], Nodes::kTrue);
  if (formula.kind == Kind::equivalence) return builder.if_then_else(parts[0], parts[1], builder.negation(parts[1]));
  const bool is_all = formula.kind == Kind::conjunction || formula.kind == Kind::truth;
  NodeId whole = is_all ? Nodes::kTrue : Nodes::kFalse;
  for (const NodeId part : parts) whole = is_all ? builder.conjunction(whole, part) : builder.disjunction(whole, part);
  return whole;
}

void age(Past::Memory& memory) {
  std::erase_if(memory, [](const auto& span) { return span.second == 0; });
  for (auto& [from, to] : memory) {
    from -= from > 0 ? 1 : 0;
    --to;
  }
}

}  // namespace

bool Past::Since::step(Memory& memory, bool left_holds, bool right_holds) const {
  const Bounds ahead = bounds.value_or(Bounds{});
  if (!left_holds) memory.clear();
  if (right_holds && !memory.empty() && memory.back().second + 1 >= ahead.first) {
    memory.back().second = ahead.last;
  } else if (right_holds) {
    memory.emplace_back(ahead.first, ahead.last);
  }
  const bool holds = !memory.empty() && memory.front().first == 0;
  if (bounds && !bounds->timed) age(memory);
  return holds != negated;
}

void Past::Since::tick(Memory& memory) const {
  if (bounds && bounds->timed) age(memory);
}

Past::Past(const Formula& formula, Duration tick) : future_(lower(formula, false, tick)) {}

Formula Past::lower(Formula formula, bool in_past, Duration tick) {
  if (in_past && is_future(formula.kind)) {
    throw InputError("a past operator looks only back, but one has {} inside it, at line {}, column {}",
                     to_ltlf(formula).substr(0, 60), formula.position.line, formula.position.column);
  }
  const bool is_own = is_past(formula.kind);
  std::string name = is_own ? to_ltlf(formula) : "";
  for (Formula& operand : formula.operands) operand = lower(std::move(operand), in_past || is_own, tick);
  if (!is_own) return formula;

  if (formula.kind == Kind::since) name = "(" + name + ")";
  if (!stands_for_operator(name)) {
    Since since{.name = name, .right = formula.operands.back(), .negated = formula.kind == Kind::historically};
    if (formula.kind == Kind::since) since.left = formula.operands.front();
    if (since.negated) since.right = unary(Kind::negation, std::move(since.right));
    if (formula.bounds) since.bounds = in_ticks(*formula.bounds, tick);
    if (formula.kind == Kind::previously) since.bounds = Bounds{1, 1};
    operators_.push_back(std::move(since));
  }
  return {.kind = Kind::atom, .name = std::move(name), .is_spelt_out = true};
}

bool Past::stands_for_operator(const std::string& atom) const {
  return std::ranges::find(operators_, atom, &Since::name) != operators_.end();
}

std::vector<std::string> Past::atoms() const {
  std::vector<std::string> names;
  for (const Since& since : operators_) {
    for (const Formula* side : {&since.left, &since.right})
      for_each_atom(*side, [&](const Formula& leaf) { names.push_back(leaf.name); });
  }
  return names;
}

Machine Past::resolve(Machine machine, const std::vector<std::string>& names, const CompileOptions& options) const {
  for (const Since& since : operators_ | std::views::reverse)
    machine = minimal(eliminate(since, machine, names, options), options);
  return machine;
}

Machine Past::eliminate(const Since& since, const Machine& machine, const std::vector<std::string>& names,
                        const CompileOptions& options) {
  DiagramBuilder work(machine.sizes(), options.max_nodes);
  std::vector<NodeId> inputs(names.size());
  for (std::size_t i = 0; i < inputs.size(); ++i) inputs[i] = work.node(i, Nodes::kFalse, Nodes::kTrue);
  const auto input = [&](std::string_view name) -> NodeId& {
    return inputs[std::ranges::find(names, name) - names.begin()];
  };
  const NodeId left = condition_of(since.left, work, input);
  const NodeId right = condition_of(since.right, work, input);
  std::array<std::vector<NodeId>, 2> roots;  // By the operator's value.
  for (const int value : {0, 1}) {
    input(since.name) = work.constant(value);
    roots[value] = work.compose(machine, inputs);
  }

  // In `work`, a terminal is a move and the number of a memory.
  constexpr int kMoveBits = 32;
  std::map<Memory, std::uint32_t> numbers{{{}, 0}};
  std::vector<const Memory*> memories{&numbers.begin()->first};
  const auto remembering = [&](NodeId root, Memory memory) {
    const auto [entry, is_new] = numbers.try_emplace(std::move(memory), memories.size());
    if (is_new) memories.push_back(&entry->first);
    return work.map(root, [number = Terminal{entry->second}](Terminal move) { return number << kMoveBits | move; });
  };
  Exploration product(machine.sizes(), options);
  Mapping moves(product.builder(), work, [&](Terminal both) {
    const Terminal move = both & UINT32_MAX;
    return move_to(product.state(state_of(move), both >> kMoveBits), accepts(move));
  });
  product.state(0, 0);
  return std::move(product).run([&](State state, std::uint32_t number) {
    const auto after = [&](bool left_holds, bool right_holds) {
      Memory memory = *memories[number];
      const bool value = since.step(memory, left_holds, right_holds);
      return remembering(roots[value ? 1 : 0][state], std::move(memory));
    };
    const auto given = [&](bool left_holds) {
      const NodeId with_right = after(left_holds, true);
      return work.if_then_else(right, with_right, after(left_holds, false));
    };
    const NodeId kept = given(true);
    NodeId root = left == Nodes::kTrue ? kept : work.if_then_else(left, kept, given(false));
    if (names.front() == kTickAtom) {
      Memory memory = *memories[number];
      since.tick(memory);
      root = work.if_then_else(inputs.front(), remembering(roots[0][state], std::move(memory)), root);
    }
    return moves(root);
  });
}

void Past::follow(std::vector<Memory>& memories, std::unordered_set<std::string_view>& true_atoms) const {
  memories.resize(operators_.size());
  DiagramBuilder constants({});
  const auto holds = [&](const Formula& side) {
    const auto value = [&](std::string_view name) { return constants.constant(true_atoms.contains(name) ? 1 : 0); };
    return condition_of(side, constants, value) == Nodes::kTrue;
  };
  for (std::size_t i = 0; i < operators_.size(); ++i) {
    const Since& since = operators_[i];
    if (true_atoms.contains(kTickAtom)) {
      since.tick(memories[i]);
    } else if (since.step(memories[i], holds(since.left), holds(since.right))) {
      true_atoms.insert(since.name);
    }
  }
}

}  // namespace interlock
