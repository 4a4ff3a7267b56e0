#include "text/decide/decider.h"

#include <cmath>

#include "base/option_checks.h"
#include "base/parallel.h"
#include "stats/thresholds.h"

namespace interlock {
namespace {

std::vector<double> costs_of(const TextModel& model, std::string_view enforce) {
  require_one_of("enforce", enforce, {"hard", "all", "none"});
  std::vector<double> costs = model.rule_costs;
  costs.resize(model.rules.size());
  for (std::size_t i = 0; i < costs.size(); ++i) {
    if (model.rules[i].hard() || enforce == "all") costs[i] = kHard;
    if (enforce == "none") costs[i] = 0;
  }
  return costs;
}

double log_odds(float score) {
  const double p = std::clamp<double>(score, 1e-12, 1 - 1e-8);
  return std::log(p / (1 - p));
}

}  // namespace

Decider::Decider(const TextModel& model, std::string_view enforce)
    : model_(model),
      decoder_(model.rules, model.labels, costs_of(model, enforce), enforce == "none" ? UserProgram() : model.program) {
  for (const Rule& rule : model.rules) reasons_.push_back(to_string(rule));
}

Predictions Decider::decide(Matrix<float> scores) const {
  Predictions answers{.labels = apply_thresholds(scores, model_.thresholds)};
  if (applies_rules()) answers.changes.resize(scores.rows());
  parallel_for(std::ssize(answers.changes), [&](std::int64_t row) {
    const std::span<Truth> labels = answers.labels.row(row);
    std::vector<float> prices(labels.size());
    for (std::size_t i = 0; i < prices.size(); ++i)
      prices[i] = std::abs(log_odds(scores(row, i)) - log_odds(model_.thresholds[i]));
    // A label with a recall to keep is removed only if nothing else will do.
    for (const RecallGoal& goal : model_.recall_goals) prices[goal.label] += labels[goal.label] == Truth::yes ? 500 : 0;
    for (const auto& [label, rules] : decoder_.decode(labels, prices)) {
      answers.changes[row].push_back(
          {label, rules.empty() ? std::vector<std::string>{"the ASP program"} : select(reasons_, rules)});
    }
  });
  answers.scores = std::move(scores);
  return answers;
}

Predictions Decider::predict(std::span<const std::string> texts, const Progress& progress) const {
  return decide(to_scores(model_.calibrator(model_.scorer->logits(texts, progress))));
}

}  // namespace interlock
