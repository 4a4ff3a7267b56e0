#include "monitor/generate/guarantee.h"

#include <numeric>
#include <optional>

namespace interlock {
namespace {

struct Target {
  std::size_t predicate = 0;
  bool holds = true;
};

std::vector<Target> targets_of(const Spec::Guarantee& guarantee, const Knowledge& knowledge) {
  std::vector<Target> targets;
  for (std::size_t i = 0; i < knowledge.predicates.size(); ++i) {
    if (knowledge.predicates[i].orphan && guarantee.positive) targets.push_back({i, true});
    if (knowledge.predicates[i].orphan && guarantee.negative) targets.push_back({i, false});
  }
  return targets;
}

}  // namespace

void guarantee_orphans(const Spec& spec, const Knowledge& knowledge, Assignments& assignments,
                       std::vector<NodeId>& steps, Random& random) {
  std::vector<Target> targets = targets_of(spec.guarantee, knowledge);
  if (targets.empty()) return;
  random.shuffle(targets);
  std::vector<std::size_t> order(steps.size());
  std::iota(order.begin(), order.end(), 0);
  random.shuffle(order);
  const auto narrowed = [&](std::size_t step, Target target) {
    return assignments.where(steps[step], target.predicate, target.holds);
  };
  const auto refuse_if_strict = [&](std::string_view what) {
    if (!spec.guarantee.strict) return;
    throw InputError(Location{spec.file}, "a sequence of {} steps has {}; set guarantee_mode to best_f or best_g",
                     steps.size(), what);
  };

  // A maximum matching of targets to steps, by augmenting paths.
  std::vector<std::optional<Target>> shown(steps.size());
  std::vector<bool> tried;
  const auto place = [&](const auto& self, Target target) -> bool {
    for (const std::size_t step : order) {
      if (tried[step] || narrowed(step, target) == Nodes::kFalse) continue;
      tried[step] = true;
      if (const std::optional<Target> rival = shown[step]; rival && !self(self, *rival)) continue;
      shown[step] = target;
      return true;
    }
    return false;
  };
  for (const Target target : targets) {
    tried.assign(steps.size(), false);
    if (place(place, target)) continue;
    refuse_if_strict(
        fmt::format("none left where {} can be {}", knowledge.predicates[target.predicate].name, target.holds));
  }

  for (std::size_t step = 0; step < steps.size(); ++step) {
    std::optional<Target> target = shown[step];
    if (!target && spec.guarantee.every_step) {
      std::vector<Target> fitting = targets;
      std::erase_if(fitting, [&](Target other) { return narrowed(step, other) == Nodes::kFalse; });
      if (fitting.empty()) {
        refuse_if_strict("one where no orphan can have its guaranteed value");
      } else {
        target = fitting[random.below(fitting.size())];
      }
    }
    if (target) steps[step] = narrowed(step, *target);
  }
}

}  // namespace interlock
