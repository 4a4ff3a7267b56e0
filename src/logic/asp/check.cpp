#include "logic/asp/check.h"

#include <array>

#include "logic/asp/theory.h"

namespace interlock {
namespace {

// Each rule takes a search under all the others.
constexpr std::size_t kMostChecked = 5'000;

RuleSet rules_where(const Rules& rules, bool (*wanted)(const Rule&)) {
  RuleSet chosen;
  for (std::size_t i = 0; i < rules.size(); ++i) {
    if (wanted(rules[i])) chosen.push_back(i);
  }
  return chosen;
}

RuleSet hard_rules(const Rules& rules) {
  return rules_where(rules, [](const Rule& rule) { return rule.hard(); });
}

class Examination {
 public:
  explicit Examination(const Rules& rules) : rules_(rules), theory_(rules), hard_(hard_rules(rules)) {}

  Findings run() {
    findings_.cycles = find_cycles(rules_);
    if (!set_conflicts_aside(hard_, findings_.conflicts)) return findings_;
    const RuleSet soft = rules_where(rules_, [](const Rule& rule) { return !rule.hard(); });
    std::ranges::merge(hard_, soft, std::back_inserter(all_));
    if (!set_conflicts_aside(all_, findings_.soft_conflicts)) return findings_;
    find_impossible_labels();
    find_redundant_rules();
    return findings_;
  }

 private:
  // Appends the finding, or returns false if the list is full.
  template <class Finding>
  bool record(std::vector<Finding>& list, Finding finding) {
    if (list.size() == Findings::kLongestList) return findings_.complete = false;
    list.push_back(std::move(finding));
    return true;
  }

  bool set_conflicts_aside(RuleSet& rules, std::vector<Cause>& conflicts) {
    while (std::optional<RuleSet> conflict = theory_.remove_conflict(rules)) {
      if (!record(conflicts, std::move(*conflict))) return false;
    }
    return true;
  }

  void find_impossible_labels() {
    const LabelNames& labels = theory_.labels();
    std::vector<bool> possible(labels.size());
    for (std::size_t label = 0; label < labels.size(); ++label) {
      if (possible[label]) continue;
      const std::array given{theory_.carries(label)};
      if (const auto report = theory_.example(all_, given)) {
        for (std::size_t other = label; other < labels.size(); ++other)
          possible[other] = possible[other] || (*report)[other];
        continue;
      }
      const bool hard = !theory_.allows(hard_, given);
      Cause cause = theory_.refute(hard ? hard_ : all_, given).value_or(Cause{});
      if (!record(findings_.impossible_labels, {labels[label], hard, std::move(cause)})) return;
    }
  }

  // Of two rules that say the same, the later is the redundant one, unless only it is hard.
  void find_redundant_rules() {
    std::vector<std::size_t> redundant;
    for (std::size_t rule = rules_.size(); rule-- > 0;) {
      if (!std::ranges::binary_search(all_, rule)) continue;
      RuleSet others = peers(rule);
      std::erase(others, rule);
      if (theory_.allows(others, std::array{-theory_.keeps(rule)})) continue;
      redundant.insert(redundant.begin(), rule);
      std::erase(hard_, rule);
      std::erase(all_, rule);
    }
    for (const std::size_t rule : redundant) {
      Cause cause = theory_.refute(peers(rule), std::array{-theory_.keeps(rule)}).value_or(Cause{});
      if (!record(findings_.redundant, {rule, std::move(cause)})) return;
    }
  }

  // The rules that can stand in for this one.
  const RuleSet& peers(std::size_t rule) const { return rules_[rule].hard() ? hard_ : all_; }

  const Rules& rules_;
  Theory theory_;
  RuleSet hard_;  // The hard rules that have not been set aside.
  RuleSet all_;   // Those, and the soft ones.
  Findings findings_;
};

}  // namespace

Findings check_rules(const Rules& rules) {
  if (rules.size() > kMostChecked) {
    throw InputError(rules[kMostChecked].where, "no more than {} rules can be checked at once", kMostChecked);
  }
  return Examination(rules).run();
}

void require_consistent(const Rules& rules) {
  const std::optional<RuleSet> conflict = Theory(rules).refute(hard_rules(rules), {});
  if (!conflict) return;
  std::string list;
  for (const std::size_t i : *conflict)
    list += fmt::format("\n  {}: {}", to_string(rules[i].where), to_string(rules[i]));
  throw InputError(rules[conflict->back()].where,
                   "the hard rules contradict each other: no set of labels keeps all of these; change or remove one{}",
                   list);
}

}  // namespace interlock
