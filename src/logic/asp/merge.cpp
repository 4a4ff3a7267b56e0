#include "logic/asp/merge.h"

#include <array>
#include <numeric>

#include "logic/asp/check.h"
#include "logic/asp/theory.h"

namespace interlock {
namespace {

// A report that carries `label` and keeps every accepted rule, as proof that the label can still hold.
struct Witness {
  std::size_t label;
  std::vector<bool> report;
};

// Accepts the rule unless that leaves a label with no witness. A witness that is replaced keeps the earlier rules
// too, so nothing needs undoing.
bool accept(Theory& theory, RuleSet& accepted, std::vector<Witness>& witnesses, std::size_t rule,
            const MinedRule& mined) {
  const std::size_t premise = theory.labels().find(mined.premise).value_or(0);
  const std::size_t conclusion = theory.labels().find(mined.conclusion).value_or(0);
  for (Witness& witness : witnesses) {
    if (!witness.report[premise] || witness.report[conclusion]) continue;
    auto report = theory.example(accepted, std::array{theory.carries(witness.label), theory.keeps(rule)});
    if (!report) return false;
    witness.report = std::move(*report);
  }
  accepted.push_back(rule);
  return true;
}

}  // namespace

const char* to_string(Standing standing) {
  return std::array{"added", "implied", "contradicted"}.at(static_cast<std::size_t>(standing));
}

std::vector<Standing> compare_with_expert(const Rules& expert, const std::vector<MinedRule>& mined,
                                          const Progress& progress) {
  std::vector<Standing> standings(mined.size(), Standing::added);
  if (expert.empty()) return standings;
  require_consistent(expert);

  Rules all = expert;
  std::ranges::transform(mined, std::back_inserter(all), to_rule);
  Theory theory(all);
  RuleSet experts(expert.size());
  std::iota(experts.begin(), experts.end(), 0);
  // Soft rules that contradict each other would imply everything.
  while (theory.remove_conflict(experts)) continue;

  std::vector<Witness> witnesses;
  for (std::size_t label = 0; label < theory.labels().size(); ++label) {
    if (auto report = theory.example(experts, std::array{theory.carries(label)})) {
      witnesses.push_back({label, std::move(*report)});
    }
  }

  RuleSet accepted = experts;
  for (std::size_t i = 0; i < mined.size(); ++i) {
    const std::size_t rule = expert.size() + i;
    if (theory.allows(experts, std::array{-theory.keeps(rule)})) {
      if (!accept(theory, accepted, witnesses, rule, mined[i])) standings[i] = Standing::contradicted;
    } else {
      standings[i] = Standing::implied;
    }
    if (standings[i] != Standing::added) {
      progress.note(
          fmt::format("left out, as {} by the expert's rules: {}", to_string(standings[i]), to_string(all[rule])));
    }
  }
  return standings;
}

Rules merge_rules(const Rules& expert, const std::vector<MinedRule>& mined, const Progress& progress) {
  const std::vector<Standing> standings = compare_with_expert(expert, mined, progress);
  Rules merged = expert;
  for (std::size_t i = 0; i < mined.size(); ++i) {
    if (standings[i] == Standing::added) merged.push_back(to_rule(mined[i]));
  }
  return merged;
}

}  // namespace interlock
