#include "text/decide/tune.h"

#include <cmath>

#include "base/random.h"
#include "logic/asp/audit.h"
#include "stats/metrics.h"
#include "stats/thresholds.h"
#include "text/decide/decider.h"

namespace interlock {
namespace {

// The log of how much rarer each rule's violations are in truth than among labels drawn from the probabilities.
std::vector<double> adapted_weights(const TextModel& model, const Matrix<float>& scores, const LabelMatrix& truth) {
  LabelMatrix drawn = truth;
  Random random(0);
  for (std::size_t cell = 0; cell < scores.values().size(); ++cell) {
    if (truth.values()[cell] != Truth::unknown)
      drawn.values()[cell] = random.uniform() < scores.values()[cell] ? Truth::yes : Truth::no;
  }
  const Audit expected = audit_rules(model.rules, model.labels, drawn);
  const Audit found = audit_rules(model.rules, model.labels, truth);
  std::vector<double> weights(model.rules.size());
  for (std::size_t i = 0; i < weights.size(); ++i) {
    weights[i] = std::max(0.0, std::log1p(expected.rules[i].violations) - std::log1p(found.rules[i].violations));
  }
  return weights;
}

// Tries the rules' own weights and adapted ones at several strengths, and keeps the best if its gain is beyond chance.
void choose_rule_costs(TextModel& model, const Matrix<float>& scores, const LabelMatrix& truth,
                       const Progress& progress) {
  TextModel trial = model;
  trial.program = {};
  const LabelMatrix plain = Decider(trial).decide(scores).labels;
  const double before = score(truth, plain).micro_f1;
  const auto cells = static_cast<double>(std::ranges::count(plain.values(), Truth::yes) +
                                         std::ranges::count(truth.values(), Truth::yes));
  std::vector<double> stated;
  for (const Rule& rule : model.rules) stated.push_back(rule.weight.value_or(0));

  double best = before;
  std::string choice = "Soft rules did not raise the validation F1 beyond chance, so they change no label.";
  for (const auto& [kind, weights] :
       {std::pair("own", stated), std::pair("adapted", adapted_weights(model, scores, truth))}) {
    for (const double strength : {0.25, 0.5, 1.0, 2.0, 4.0}) {
      trial.rule_costs = weights;
      for (double& cost : trial.rule_costs) cost *= strength;
      const LabelMatrix labels = Decider(trial).decide(scores).labels;
      double changed = 0;
      for (std::size_t cell = 0; cell < labels.values().size(); ++cell)
        changed += labels.values()[cell] != plain.values()[cell] ? 1 : 0;
      // A changed cell moves F1 by about 1 / cells, up or down.
      const double f1 = score(truth, labels).micro_f1;
      if (f1 <= best || (f1 - before) * cells < 2 * std::sqrt(changed)) continue;
      best = f1;
      model.rule_costs = trial.rule_costs;
      choice = fmt::format("Soft rules count with {} times their {} weights, which raised the validation F1 by {:.4f}.",
                           strength, kind, f1 - before);
    }
  }
  progress.note(choice);
}

}  // namespace

void tune_decisions(TextModel& model, const Scored& validation, const Scored& more, const TrainOptions& options,
                    const Progress& progress) {
  const LabelMatrix& truth = validation.truth;
  const Matrix<float> scores = to_scores(model.calibrator(validation.logits));
  Matrix<float> all_scores = scores;
  LabelMatrix all_truth = truth;
  const Matrix<float> more_scores = to_scores(more.logits);
  for (std::size_t row = 0; row < more_scores.rows(); ++row) {
    all_scores.append(more_scores.row(row));
    all_truth.append(more.truth.row(row));
  }
  model.rule_costs.clear();
  model.thresholds = !options.tune_thresholds  ? std::vector(truth.columns(), 0.5F)
                     : options.follows_paper() ? tune_thresholds(scores, truth)
                                               : calibrated_thresholds(all_scores, all_truth);
  for (const RecallGoal& goal : model.recall_goals) {
    model.thresholds[goal.label] = std::min(model.thresholds[goal.label], recall_threshold(goal, scores, truth));
  }
  if (!options.follows_paper() && !std::ranges::all_of(model.rules, &Rule::hard))
    choose_rule_costs(model, all_scores, all_truth, progress);
  if (model.recall_goals.empty()) return;

  const Scores reached = score(truth, Decider(model).decide(scores).labels);
  for (RecallGoal& goal : model.recall_goals) {
    const LabelScore& own = reached.labels[goal.label];
    if (own.false_negatives > goal.misses) {
      throw InputError("the hard rules remove \"{}\" from too many reports for a recall of {}",
                       model.labels[goal.label], goal.recall);
    }
    goal.flagged = static_cast<double>(own.true_positives + own.false_positives) / static_cast<double>(own.known());
    goal.precision = own.precision();
    progress.note(fmt::format("A recall of {} for \"{}\" flags {:.1f}% of reports, of which {:.1f}% have it.",
                              goal.recall, model.labels[goal.label], 100 * goal.flagged, 100 * goal.precision));
  }
}

}  // namespace interlock
