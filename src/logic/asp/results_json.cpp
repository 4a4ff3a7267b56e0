#include <nlohmann/json.hpp>

#include "logic/asp/audit.h"
#include "logic/asp/check.h"

namespace interlock {
namespace {

Json rule_json(const Rule& rule) {
  return {{"rule", to_string(rule)}, {"line", rule.where.line}, {"hard", rule.hard()}};
}

template <class Items>
Json list_of(const Items& items, const auto& convert) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

}  // namespace

Json audit_json(const Audit& audit, const Rules& rules, std::span<const std::string> ids) {
  Json per_rule = Json::array();
  for (std::size_t i = 0; i < rules.size(); ++i) {
    const RuleAudit& result = audit.rules[i];
    Json& entry = per_rule.emplace_back(rule_json(rules[i]));
    entry["violations"] = result.violations;
    entry["active_premises"] = result.active;
    entry["violation_rate"] = result.rate();
    entry["masked"] = result.masked;
    entry["reports"] = list_of(result.violators, [&](std::size_t row) { return ids[row]; });
  }
  return {{"documents", audit.documents},
          {"violations", audit.violations},
          {"hard_violations", audit.hard_violations},
          {"active_premises", audit.active},
          {"violation_rate", audit.rate()},
          {"violations_per_document", audit.per_document()},
          {"violations_per_1000", audit.per_thousand()},
          {"masked", audit.masked},
          {"rules", std::move(per_rule)}};
}

Json findings_json(const Findings& findings, const Rules& rules) {
  const auto cause = [&](const Cause& indices) {
    return list_of(indices, [&](std::size_t rule) { return rule_json(rules[rule]); });
  };
  const auto impossible = [&](const ImpossibleLabel& found) -> Json {
    return {{"label", found.label}, {"hard", found.hard}, {"rules", cause(found.cause)}};
  };
  const auto cycle = [&](const Cycle& found) -> Json {
    return {{"labels", found.labels}, {"rules", cause(found.rules)}};
  };
  const auto redundant = [&](const RedundantRule& found) {
    Json entry = rule_json(rules[found.rule]);
    entry["implied_by"] = cause(found.cause);
    return entry;
  };
  return {{"rules", rules.size()},
          {"satisfiable", findings.satisfiable()},
          {"conflicts", list_of(findings.conflicts, cause)},
          {"soft_conflicts", list_of(findings.soft_conflicts, cause)},
          {"impossible_labels", list_of(findings.impossible_labels, impossible)},
          {"cycles", list_of(findings.cycles, cycle)},
          {"redundant", list_of(findings.redundant, redundant)},
          {"complete", findings.complete}};
}

}  // namespace interlock
