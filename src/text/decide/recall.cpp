#include "text/decide/recall.h"

#include <cmath>

#include "base/error.h"
#include "base/names.h"
#include "data/tables/cell.h"
#include "stats/ranking.h"

namespace interlock {
namespace {

constexpr double kRisk = 0.05;

// A threshold at the example that has k others below it falls short of the recall exactly when at most k examples lie
// in the lowest 1 - recall of all such scores, which is a binomial tail. This is the number of k that are safe.
std::size_t safe_choices(double examples, double recall) {
  double tail = 0;
  for (std::size_t safe = 0;; ++safe) {
    const auto k = static_cast<double>(safe);
    tail += std::exp(std::lgamma(examples + 1) - std::lgamma(k + 1) - std::lgamma(examples - k + 1) +
                     k * std::log1p(-recall) + (examples - k) * std::log(recall));
    if (tail > kRisk) return safe;
  }
}

}  // namespace

std::vector<RecallGoal> plan_recall(const std::vector<std::string>& goals, const LabelNames& names,
                                    const LabelMatrix& truth) {
  const std::vector<std::size_t> examples = count_by_label(truth, Truth::yes);
  std::vector<RecallGoal> planned;
  for (const std::string& goal : goals) {
    const std::size_t mark = goal.rfind('=');
    const double recall =
        mark == std::string::npos ? 0 : parse_number(std::string_view(goal).substr(mark + 1)).value_or(0);
    if (recall <= 0 || recall >= 1)
      throw InputError("--min-recall is \"{}\"; write LABEL=0.95, with a share between 0 and 1", goal);
    const std::string name = goal.substr(0, mark);
    const std::optional<std::size_t> label = names.find(name);
    if (!label) throw InputError("--min-recall: no label is named \"{}\"{}", name, did_you_mean(name, names.list()));
    if (std::ranges::count(planned, *label, &RecallGoal::label) > 0)
      throw InputError("--min-recall names \"{}\" twice", name);
    const std::size_t safe = safe_choices(static_cast<double>(examples[*label]), recall);
    if (safe == 0) {
      throw InputError(
          "--min-recall: a recall of {} needs {} validation reports with \"{}\", and there are {}; ask for less, or "
          "validate on more reports",
          recall, std::ceil(std::log(kRisk) / std::log(recall)), names[*label], examples[*label]);
    }
    planned.push_back({*label, recall, safe - 1});
  }
  return planned;
}

float recall_threshold(const RecallGoal& goal, const Matrix<float>& scores, const LabelMatrix& truth) {
  const Ranking ranking = rank_label(scores, truth, goal.label);
  return std::ranges::lower_bound(ranking, ranking.back().true_positives - goal.misses, {}, &Cut::true_positives)
      ->score;
}

}  // namespace interlock
