#include "pages/parts/parts.h"
#include "pages/render.h"

namespace interlock {

std::string rules_page(const Json& details, const PageSources& sources) {
  constexpr std::size_t kFindings = 12, kRules = 8;
  const Json& gold = details["gold_audit"];
  Json view{{"satisfiable", details["satisfiable"]},
            {"complete", details["complete"]},
            {"findings", Json::array()},
            {"hard", std::ranges::count_if(gold["rules"], [](const Json& rule) { return rule["hard"] == true; })}};
  for (const char* key : {"documents", "violations", "hard_violations"}) view[key] = gold[key];
  std::vector<std::size_t> faulty;
  for (const std::string kind : {"conflicts", "soft_conflicts", "impossible_labels", "redundant", "cycles"}) {
    view["counts"][kind] = details[kind].size();
    for (std::size_t i = 0; i < details[kind].size(); ++i) {
      const Json& found = details[kind][i];
      const Json& cause = found.is_array() ? found : found[kind == "redundant" ? "implied_by" : "rules"];
      if (kind != "redundant" && kind != "cycles") {
        for (const Json& rule : cause) faulty.push_back(rule["line"]);
      }
      if (i >= kFindings) continue;
      Json& own = view["findings"].emplace_back(found.is_array() ? Json::object() : found);
      own.update({{"kind", kind}, {"cause", pages::first_of(cause, kRules)}, {"causes", cause.size()}});
    }
    if (details[kind].size() > kFindings) view["complete"] = false;
  }
  view["rules"] = pages::rules_view(gold, nullptr, faulty);
  return pages::render("rules.html", view, sources);
}

}  // namespace interlock
