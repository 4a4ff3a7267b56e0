#include "trace/classes.h"

#include <algorithm>
#include <map>

namespace interlock {
namespace {

// By the name of each value. Where a variable's type differs between splits, the training split's comes first.
std::map<std::string, std::string> class_names(const Spec& spec, const Spec::Variable& variable) {
  std::vector<std::size_t> types = variable.types;
  const auto training = std::ranges::find(spec.splits, "train", &Spec::Split::name);
  if (training != spec.splits.end()) std::swap(types.front(), types[training - spec.splits.begin()]);
  std::map<std::string, std::string> names;
  for (const std::size_t index : types) {
    const Spec::Type& type = spec.types[index];
    for (const Spec::Value& value : type.values) {
      names.emplace(value.name, type.has_stimuli ? value.folder : type.name + "/" + value.name);
    }
  }
  return names;
}

}  // namespace

std::vector<bool> Classes::perceived() const {
  std::vector<bool> flags;
  flags.reserve(of_value.size());
  for (const std::vector<std::size_t>& own : of_value) flags.push_back(!own.empty());
  return flags;
}

Classes find_classes(const Spec& spec, const Knowledge& knowledge, const std::vector<bool>& perceived,
                     std::vector<std::string> names) {
  Classes classes{std::move(names), std::vector<std::vector<std::size_t>>(perceived.size())};
  std::map<std::string, std::size_t> places;
  for (const std::string& name : classes.names) places.emplace(name, places.size());
  for (std::size_t i = 0; i < perceived.size(); ++i) {
    if (!perceived[i]) continue;
    const auto own = class_names(spec, spec.variables[knowledge.declarations[i]]);
    for (const std::string& value : knowledge.automaton.variables()[i].values) {
      const auto [entry, is_new] = places.emplace(own.at(value), classes.names.size());
      if (is_new) classes.names.push_back(entry->first);
      classes.of_value[i].push_back(entry->second);
    }
  }
  return classes;
}

}  // namespace interlock
