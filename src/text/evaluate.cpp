#include "text/evaluate.h"

#include <nlohmann/json.hpp>

#include "data/reports/arff.h"
#include "text/decide/decider.h"
#include "text/report_hash.h"

namespace interlock {

Evaluation evaluate(const TextModel& model, const Reports& reports, const EvaluateOptions& options,
                    const Progress& progress) {
  require_same_kind(model.reads_features, reports.are_features);
  const Decider decider(model, options.enforce);
  Evaluation evaluation;
  for (const std::string& name : reports.names.list()) {
    if (!model.labels.find(name)) evaluation.missing_labels.push_back(name);
  }
  if (evaluation.missing_labels.size() == reports.names.size()) {
    throw InputError("these reports carry none of the model's labels, such as \"{}\"; see --labels and --names",
                     model.labels[0]);
  }

  std::vector<std::size_t>& rows = evaluation.rows;
  for (std::size_t row = 0; row < reports.size(); ++row) {
    if (options.include_trained || !was_seen(model.seen, reports, row)) rows.push_back(row);
  }
  if (rows.empty()) {
    throw InputError("the model was trained on all {} of these reports; give it others, or use --include-trained",
                     reports.size());
  }
  evaluation.trained_on = reports.size() - rows.size();
  evaluation.ids = select(reports.ids, rows);

  const LabelMatrix& truth = evaluation.truth = reports.labels_as(model.labels).select(rows);
  evaluation.predictions = decider.predict(select(reports.texts, rows), progress);
  const auto& [scores, predicted, changes] = evaluation.predictions;
  evaluation.scores = score(truth, predicted);
  evaluation.intervals = bootstrap_f1(truth, predicted);
  for (std::size_t cell = 0; cell < truth.values().size(); ++cell) {
    if (truth.values()[cell] != Truth::unknown)
      evaluation.reliability.add(scores.values()[cell], truth.values()[cell] == Truth::yes);
  }
  for (const std::vector<RuleChange>& own : changes) evaluation.rule_changes += own.size();
  evaluation.audit = audit_rules(model.rules, model.labels, predicted);
  evaluation.gold_audit = audit_rules(model.rules, model.labels, truth);
  return evaluation;
}

Json evaluation_json(const Evaluation& evaluation, const TextModel& model) {
  Json labels = Json::object();
  for (std::size_t i = 0; i < model.labels.size(); ++i) {
    const LabelScore& label = evaluation.scores.labels[i];
    labels[model.labels[i]] = {
        {"precision", label.precision()}, {"recall", label.recall()}, {"f1", label.f1()},
        {"support", label.support()},     {"known", label.known()},   {"threshold", model.thresholds[i]}};
  }
  const auto& [micro, macro, by_label] = evaluation.intervals;
  return {{"documents", evaluation.ids.size()},
          {"trained_on", evaluation.trained_on},
          {"missing_labels", evaluation.missing_labels},
          {"micro_f1", evaluation.scores.micro_f1},
          {"macro_f1", evaluation.scores.macro_f1},
          {"hamming", evaluation.scores.hamming},
          {"intervals", {{"micro_f1", {micro.low, micro.high}}, {"macro_f1", {macro.low, macro.high}}}},
          {"calibration_error", evaluation.reliability.calibration_error()},
          {"brier", evaluation.reliability.brier()},
          {"rule_changes", evaluation.rule_changes},
          {"violations", evaluation.audit.violations},
          {"violation_rate", evaluation.audit.rate()},
          {"hard_violations", evaluation.audit.hard_violations},
          {"gold_violations", evaluation.gold_audit.violations},
          {"labels", labels},
          {"audit", audit_json(evaluation.audit, model.rules, evaluation.ids)},
          {"gold_audit", audit_json(evaluation.gold_audit, model.rules, evaluation.ids)}};
}

}  // namespace interlock
