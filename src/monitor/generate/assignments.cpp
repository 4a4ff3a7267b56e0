#include "monitor/generate/assignments.h"

#include <algorithm>
#include <set>

namespace interlock {

Assignments::Assignments(const Spec& spec, const Knowledge& knowledge, std::size_t split)
    : builder_(knowledge.truths.sizes()), truths_(builder_.import(knowledge.truths)) {
  NodeId allowed = builder_.import(knowledge.possible).front();
  for (std::size_t i = 0; i < knowledge.declarations.size(); ++i) {
    std::set<std::string> names;
    for (const Spec::Value& value : spec.types[spec.variables[knowledge.declarations[i]].types[split]].values) {
      names.insert(value.name);
    }
    std::vector<Terminal> in_type;
    for (const std::string& name : knowledge.automaton.variables()[i].values) in_type.push_back(names.contains(name));
    allowed = builder_.conjunction(allowed, builder_.table(i, in_type));
    // Any constant gives the uniform distribution; this one keeps the counts from overflowing.
    weights_.insert(weights_.end(), in_type.size(), 1.0 / static_cast<double>(names.size()));
  }
  if (allowed == Nodes::kFalse) {
    throw InputError(spec.prefix.where, "the constraints have no solution in the split {}", spec.splits[split].name);
  }
  for (const NodeId step : builder_.import(knowledge.automaton.transitions())) {
    steps_.push_back(builder_.if_then_else(allowed, step, builder_.constant(-1)));
  }
}

std::vector<std::vector<State>> Assignments::successors() {
  std::vector<std::vector<State>> all(steps_.size());
  for (std::size_t state = 0; state < all.size(); ++state) {
    for (const Terminal next : builder_.terminals(steps_[state])) {
      if (next >= 0) all[state].push_back(static_cast<State>(next));
    }
    std::ranges::sort(all[state]);
  }
  return all;
}

NodeId Assignments::taking(State from, State to) {
  const auto [entry, is_new] = taking_.try_emplace({from, to});
  if (is_new) entry->second = builder_.map(steps_[from], [to](Terminal next) { return next == to; });
  return entry->second;
}

NodeId Assignments::where(NodeId set, std::size_t predicate, bool holds) {
  return builder_.if_then_else(truths_[predicate], holds ? set : Nodes::kFalse, holds ? Nodes::kFalse : set);
}

void Assignments::draw(NodeId set, Random& random, Assignment& values) {
  auto entry = counted_.find(set);
  if (entry == counted_.end()) {
    entry = counted_.emplace(set, Counted{Pass(builder_.freeze({&set, 1}), 2)}).first;
    auto& [pass, cells] = entry->second;
    cells.resize(pass.cells());
    const double root = 1;
    pass.forward<SumProduct<double>>(weights_, {&root, 1}, cells);
  }
  values.resize(builder_.sizes().size());
  entry->second.pass.sample(entry->second.cells, 1, random, values);
}

}  // namespace interlock
