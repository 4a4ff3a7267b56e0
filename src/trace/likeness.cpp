#include "trace/likeness.h"

#include <algorithm>
#include <numeric>

namespace interlock {

Supervision supervision_of(const Sequences& annotated, const Classes& classes) {
  Supervision given{std::vector<bool>(classes.names.size()), std::vector<bool>(annotated.predicates.columns())};
  for (std::size_t row = 0; row < annotated.rows(); ++row) {
    for (std::size_t i = 0; i < annotated.values.columns(); ++i) {
      if (annotated.stimuli(row, i) == kUnknown || annotated.values(row, i) == kUnknown) continue;
      given.classes[classes.of_value[i][annotated.values(row, i)]] = true;
    }
    for (std::size_t i = 0; i < given.predicates.size(); ++i) {
      if (annotated.predicates(row, i) != kUnknown) given.predicates[i] = true;
    }
  }
  return given;
}

Likeness::Likeness(const Knowledge& knowledge, const Classes& classes, const Supervision& supervision)
    : knowledge_(knowledge),
      classes_(classes),
      supervision_(supervision),
      leaders_(classes.names.size()),
      open_(knowledge.predicates.size()) {
  std::iota(leaders_.begin(), leaders_.end(), 0);
  std::vector<std::size_t> renaming = leaders_;
  for (std::size_t next = 0; next < leaders_.size(); ++next) {
    for (std::size_t leader = 0; leader < next && leaders_[next] == next && !supervision.classes[next]; ++leader) {
      if (leaders_[leader] != leader) continue;
      std::swap(renaming[leader], renaming[next]);
      if (allows(renaming)) {
        leaders_[next] = leader;
        const std::vector<bool> same = unchanged(knowledge.truths, renaming);
        for (std::size_t i = 0; i < open_.size(); ++i) open_[i] = open_[i] || !same[i];
      }
      std::swap(renaming[leader], renaming[next]);
    }
  }
}

std::vector<std::vector<std::string>> Likeness::groups() const {
  std::vector<std::vector<std::string>> groups(leaders_.size());
  for (std::size_t i = 0; i < leaders_.size(); ++i) groups[leaders_[i]].push_back(classes_.names[i]);
  std::erase_if(groups, [](const auto& group) { return group.size() < 2; });
  return groups;
}

bool Likeness::allows(std::span<const std::size_t> renaming) const {
  for (std::size_t i = 0; i < renaming.size(); ++i) {
    if (renaming[i] != i && supervision_.classes[i]) return false;
  }
  for (const std::vector<std::size_t>& own : classes_.of_value) {
    const auto stays = [&](std::size_t which) { return std::ranges::count(own, renaming[which]) > 0; };
    if (!std::ranges::all_of(own, stays)) return false;
  }
  if (std::ranges::count(unchanged(knowledge_.automaton.transitions(), renaming), false) > 0) return false;
  const std::vector<bool> same = unchanged(knowledge_.truths, renaming);
  for (std::size_t i = 0; i < same.size(); ++i) {
    if (supervision_.predicates[i] && !same[i]) return false;
  }
  return true;
}

std::vector<bool> Likeness::unchanged(const Diagram& diagram, std::span<const std::size_t> renaming) const {
  DiagramBuilder builder(diagram.sizes());
  std::vector<NodeId> replacements;
  for (std::size_t i = 0; i < diagram.sizes().size(); ++i) {
    const std::vector<std::size_t>& own = classes_.of_value[i];
    std::vector<Terminal> values(diagram.sizes()[i]);
    std::iota(values.begin(), values.end(), 0);
    for (std::size_t value = 0; value < own.size(); ++value) {
      if (renaming[own[value]] != own[value])
        values[value] = std::ranges::find(own, renaming[own[value]]) - own.begin();
    }
    replacements.push_back(builder.table(i, values));
  }
  const std::vector<NodeId> before = builder.import(diagram);
  std::vector<bool> same(before.size());
  const std::vector<NodeId> after = builder.compose(diagram, replacements);
  for (std::size_t i = 0; i < same.size(); ++i) same[i] = before[i] == after[i];
  return same;
}

}  // namespace interlock
