#include "pages/draw/charts.h"
#include "pages/parts/parts.h"
#include "pages/render.h"

namespace interlock {
namespace {

using namespace pages;

constexpr double kWeak = 0.3;
constexpr std::size_t kFewReports = 10;

Json estimate_json(Estimate own) { return {{"value", own.value}, {"low", own.low}, {"high", own.high}}; }
Json share_json(double count, double of) { return of > 0 ? estimate_json(wilson(count / of, of)) : Json(); }

// F1 is 2J / (1 + J), where J is the share of hits among hits and errors. So Wilson's interval for J gives one for F1,
// which unlike a bootstrap does not shrink to nothing for a label that was never hit.
Estimate f1_of(double hits, double errors) {
  const auto f1 = [](double jaccard) { return 2 * jaccard / (1 + jaccard); };
  const auto [value, low, high] = wilson(hits / (hits + errors), hits + errors);
  return {f1(value), f1(low), f1(high)};
}

Json names_view(const Json& names) { return {{"total", names.size()}, {"listed", first_of(names, 5)}}; }

Json labels_view(const Json& labels) {
  constexpr std::size_t kCommonest = 60, kWeakest = 20;
  std::vector<Json> rows;
  double all_hits = 0, all_added = 0, all_missed = 0;
  for (const auto& [name, scores] : labels.items()) {
    const auto [hits, added, missed] = scores["counts"].get<std::array<double, 3>>();
    all_hits += hits, all_added += added, all_missed += missed;
    if (hits + added + missed == 0) continue;
    const Estimate f1 = f1_of(hits, added + missed);
    rows.push_back({{"name", name},
                    {"reports", scores["support"]},
                    {"precision", share_json(hits, hits + added)},
                    {"recall", share_json(hits, hits + missed)},
                    {"f1", estimate_json(f1)},
                    {"drawing", interval_bar(f1)},
                    {"weak", f1.value < kWeak && scores["support"] >= kFewReports}});
  }
  Json view{{"total", labels.size()},
            {"occurring", rows.size()},
            {"weak_below", kWeak},
            {"few", kFewReports},

            {"precision", all_hits / std::max(1.0, all_hits + all_added)},
            {"recall", all_hits / std::max(1.0, all_hits + all_missed)}};
  std::ranges::stable_sort(rows, std::greater(), [](const Json& row) { return row["reports"].get<double>(); });
  Json weak = Json::array();
  for (const Json& row : rows) {
    if (row["weak"] == true) weak.push_back(row["name"]);
  }
  view["weak"] = names_view(weak);
  if (rows.size() > kCommonest + kWeakest)
    std::ranges::stable_sort(std::span(rows).subspan(kCommonest), {},
                             [](const Json& row) { return row["f1"]["high"].get<double>(); });
  view["listed"] = first_of(rows, kCommonest + kWeakest);
  return view;
}

Json learning_view(const Json& details) {
  Json view{{"epochs", epoch_charts(details.value("epochs", Json::array()), {{"validation_micro_f1", ""}},
                                    "Micro-F1 on validation reports", details.value("best_epoch", 0))},
            {"sizes", nullptr}};
  Series sizes{.colour = "blue"};
  for (const Json& size : details.value("sizes", Json::array()))
    sizes.points.push_back({size["reports"], size["micro_f1"]});
  if (sizes.points.size() > 1) {
    view["sizes"] =
        line_chart({sizes}, {.title = "Micro-F1 by the amount of training data", .across = "reports learned"});
    view["gain"] = sizes.points.back().y - sizes.points[sizes.points.size() - 2].y;
  }
  return view;
}

}  // namespace

std::string classifier_page(const Json& details, const PageSources& sources) {
  Json view{{"scored", details.contains("documents")},
            {"learning", learning_view(details)},
            {"months", months_view(details)},
            {"split", details.value("split", Json())},
            {"learned_holdout", details.value("learned_holdout", false)}};
  if (!details.contains("documents")) return render("classifier.html", view, sources);

  for (const char* key :
       {"documents", "trained_on", "seen", "micro_f1", "macro_f1", "intervals", "calibration_error", "brier",
        "rule_changes", "violations", "hard_violations", "gold_violations", "mistakes", "quoted"})
    view[key] = details[key];
  view["missing"] = names_view(details["missing_labels"]);
  view["labels"] = labels_view(details["labels"]);
  view["calibration"] =
      details["bins"].empty() ? Json() : calibration_chart(details["bins"], "How often the label was right");
  view["rules"] = rules_view(details["gold_audit"], details["audit"]);
  view["drift"] = drift_view(details);
  return render("classifier.html", view, sources);
}

}  // namespace interlock
