#include "trace/data/state_names.h"

#include <algorithm>

#include "data/specs/yaml.h"
#include "data/tables/input.h"
#include "logic/rules/groups.h"
#include "logic/syntax/temporal.h"
#include "monitor/joint_states.h"

namespace interlock {
namespace {

using Names = std::map<std::string, State>;

// A guard such as `p_1 & ~p_0`, over the predicates.
NodeId read_guard(const Yaml& text, DiagramBuilder& builder) {
  const Location where = text.where();
  const Formula guard = parse_formula(text.text(), {Syntax::flloat, where.file, {where.line, where.column}});
  LabelNames atoms({"False", "True"});
  for (std::size_t i = 0; i < builder.sizes().size(); ++i) atoms.add(fmt::format("p_{}", i));
  try {
    return condition_of(to_circuit(guard, atoms), builder, [&](std::size_t atom) {
      return atom < 2 ? builder.constant(static_cast<Terminal>(atom))
                      : builder.node(atom - 2, Nodes::kFalse, Nodes::kTrue);
    });
  } catch (const std::invalid_argument&) {
    text.expected("a guard over the spec's predicates p_0, p_1 and so on");
  }
}

// Its last state takes whatever no guard covers.
Automaton read_automaton(const Yaml& root, const Knowledge& knowledge, Names& names) {
  std::vector<Yaml::Entry> entries = root.entries();
  const Yaml::Fields fields(root.where(), entries);
  names.emplace(fields.at("initial").text(), Automaton::kInitial);
  for (const Yaml& state : fields.at("states").items()) names.emplace(state.text(), names.size());
  const auto state_of = [&](const Yaml& name) {
    if (!names.contains(name.text())) name.expected("one of the states");
    return names.at(name.text());
  };

  std::vector<Variable> atoms;
  atoms.reserve(knowledge.predicates.size());
  for (const GroundPredicate& predicate : knowledge.predicates) atoms.push_back({predicate.name});
  DiagramBuilder builder(sizes_of(atoms));
  std::vector<NodeId> roots(names.size() + 1, builder.constant(static_cast<Terminal>(names.size())));
  for (const auto& [from, edges] : entries) {
    if (!names.contains(from.text())) continue;
    NodeId& step = roots[state_of(from)];
    for (const auto& [to, guard] : edges.entries()) {
      step = builder.if_then_else(read_guard(guard, builder), builder.constant(state_of(to)), step);
    }
  }
  std::vector<bool> accepting(roots.size());
  for (const Yaml& state : fields.at("accepting").items()) accepting[state_of(state)] = true;
  return {std::move(atoms), builder.freeze(roots), std::move(accepting)};
}

}  // namespace

Names read_state_names(const Path& folder, const Knowledge& knowledge) {
  constexpr std::size_t kMaxBytes = std::size_t{16} << 20;
  const Path path = folder / "automaton.yml";
  Names states;
  if (!std::filesystem::exists(path)) {
    for (State state = 0; state < knowledge.automaton.states(); ++state) states.emplace(std::to_string(state), state);
    return states;
  }
  Names names;
  const Automaton theirs = read_automaton(Yaml::parse(Input(path, "").take_all(kMaxBytes), path), knowledge, names);
  try {
    const std::vector<std::optional<State>> ours = joint_states(knowledge, theirs);
    for (const auto& [name, index] : names) {
      if (const std::optional<State> state = ours[index]) states.emplace(name, *state);
    }
  } catch (const std::domain_error&) {
    throw InputError(Location{path}, "this is not the automaton of the spec, so these sequences are of another task");
  }
  return states;
}

}  // namespace interlock
