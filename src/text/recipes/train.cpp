#include "text/recipes/train.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "stats/thresholds.h"
#include "text/decide/decider.h"
#include "text/decide/tune.h"
#include "text/recipes/fit.h"
#include "text/report_hash.h"

namespace interlock {
namespace {

// How a scorer does on the validation reports.
struct Validation {
  Matrix<float> logits;
  LabelMatrix labels;
  double micro_f1 = 0;
};

Validation validate(Matrix<float> logits, const LabelMatrix& truth, const TrainOptions& options) {
  Validation validation{.logits = std::move(logits)};
  const Matrix<float> scores = to_scores(validation.logits);
  const std::vector<float> thresholds =
      options.tune_thresholds ? tune_thresholds(scores, truth) : std::vector(truth.columns(), 0.5F);
  validation.labels = apply_thresholds(scores, thresholds);
  validation.micro_f1 = score(truth, validation.labels).micro_f1;
  return validation;
}

// Even an untrained output layer moves a logit by ten times this from one report to another.
bool is_constant(const Matrix<float>& logits) {
  constexpr float kRounding = 1e-3F;
  for (std::size_t row = 1; row < logits.rows(); ++row) {
    for (std::size_t label = 0; label < logits.columns(); ++label) {
      if (std::abs(logits(row, label) - logits(0, label)) > kRounding * std::max(1.0F, std::abs(logits(0, label))))
        return false;
    }
  }
  return logits.rows() > 1;
}

bool has_one_answer(const LabelMatrix& labels) {
  return std::ranges::equal(labels.values().subspan(labels.columns()),
                            labels.values().first(labels.values().size() - labels.columns()));
}

void require_learning(const Validation& validation, const LabelMatrix& truth, const Progress& progress) {
  if (is_constant(validation.logits) || (has_one_answer(validation.labels) && !has_one_answer(truth))) {
    throw Failure(
        "training collapsed: the model ignores its input, and gives every validation report the same answer; "
        "check that --text names the narrative, and for a transformer lower --learning-rate or --beta");
  }
  constexpr double kBarelyAboveChance = 0.55;
  if (const double auc = mean_auc(validation.logits, truth); auc < kBarelyAboveChance) {
    progress.note(
        fmt::format("Warning: the model ranks validation reports no better than chance (mean AUC {:.2f}). "
                    "It needs more reports or more epochs.",
                    auc));
  }
}

}  // namespace

Training train_text_model(const Reports& reports, const Rules& rules, const TrainOptions& given,
                          const DeviceOptions& device, const Checkpoints& checkpoints, const Progress& progress) {
  const TrainOptions options = with_defaults(given, reports.are_features);
  check_options(options);
  use_threads(device);
  Training training{.lesson = prepare_lesson(reports, rules, options, progress)};
  const Lesson& lesson = training.lesson;
  const LabelMatrix truth = reports.labels.select(lesson.validation_rows);
  TextModel& model = training.model;
  model = {.labels = reports.names,
           .rules = lesson.rules,
           .program = options.program.empty() ? UserProgram() : read_program(options.program, reports.names),
           .recall_goals = plan_recall(options.min_recall, reports.names, truth),
           .reads_features = reports.are_features,
           .text_columns = reports.text_columns};
  const Decider refuses_contradictions(model);
  progress.note(fmt::format("{} reports to train on, {} and {} held out; {} labels; {} rules, which add {} examples.",
                            lesson.training_rows.size(),
                            lesson.cross_validates ? "cross-validated," : fmt::format("{} to validate", truth.rows()),
                            lesson.holdout_rows.size(), reports.names.size(), lesson.rules.size(),
                            lesson.examples.size() - lesson.training_rows.size()));

  const auto judge = [&](const Matrix<float>& logits) { return validate(logits, truth, options).micro_f1; };
  Fitted fitted = options.uses_ngrams() ? fit_ngrams(reports, lesson, options, progress)
                                        : fine_tune(reports, lesson, options, device, judge, checkpoints, progress);
  require_learning(validate(fitted.logits, truth, options), truth, progress);
  training.history = std::move(fitted.history);
  model.scorer = std::move(fitted.scorer);
  model.provenance = std::move(fitted.provenance);
  tune_decisions(model, fitted.logits, truth, base_logits(reports.labels.select(lesson.training_rows)), options,
                 progress);

  std::set<std::size_t> used(lesson.training_rows.begin(), lesson.training_rows.end());
  used.insert(lesson.validation_rows.begin(), lesson.validation_rows.end());
  for (const std::size_t row : used) model.seen.merge(report_marks(reports, row));
  if (!lesson.holdout_rows.empty()) training.holdout = evaluate(training.model, reports, {}, progress);
  if (lesson.cross_validates && training.holdout) {
    progress.note("The held-out reports are scored, so the model is fitted again with them.");
    TrainOptions again = options;
    again.holdout = 0;
    again.mine = false;
    again.mining = {};
    const std::string provenance = model.provenance;
    model = train_text_model(reports, lesson.rules, again, device, {}, progress).model;
    model.provenance = provenance;
  }
  return training;
}

Json training_json(const Training& training) {
  const Lesson& lesson = training.lesson;
  Json json = training.holdout ? evaluation_json(*training.holdout, training.model) : Json::object();
  json["split"] = {{"training", lesson.training_rows.size()},
                   {"augmented", lesson.examples.size() - lesson.training_rows.size()},
                   {"validation", lesson.validation_rows.size()},
                   {"holdout", lesson.holdout_rows.size()}};
  json["rules"] = Json::array();
  for (const Rule& rule : lesson.rules) json["rules"].push_back(to_string(rule));
  for (const EpochResult& epoch : training.history.epochs) {
    json["epochs"].push_back({{"loss", epoch.loss}, {"validation_micro_f1", epoch.score}});
  }
  json["rule_costs"] = training.model.rule_costs;
  for (const RecallGoal& goal : training.model.recall_goals) {
    json["min_recall"][training.model.labels[goal.label]] = {
        {"recall", goal.recall}, {"flagged", goal.flagged}, {"precision", goal.precision}};
  }
  json["best_epoch"] = training.history.best_epoch;
  json.update(Json::parse(training.model.provenance));
  return json;
}

}  // namespace interlock
