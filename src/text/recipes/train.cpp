#include "text/recipes/train.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "stats/thresholds.h"
#include "text/recipes/fine_tune.h"
#include "text/report_hash.h"

namespace interlock {
namespace {

// How a scorer does on the validation reports.
struct Validation {
  Matrix<float> logits;
  std::vector<float> thresholds;
  LabelMatrix labels;
  double micro_f1 = 0;
};

Validation validate(const Scorer& scorer, const std::vector<std::string>& texts, const LabelMatrix& truth,
                    const TrainOptions& options) {
  Validation validation{.logits = scorer.logits(texts, {})};
  const Matrix<float> scores = to_scores(validation.logits);
  validation.thresholds = options.tune_thresholds ? tune_thresholds(scores, truth) : std::vector(truth.columns(), 0.5F);
  validation.labels = apply_thresholds(scores, validation.thresholds);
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
        "lower --learning-rate or --beta, and check that --text names the narrative");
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

Training train_text_model(const Reports& reports, const Rules& rules, const TrainOptions& options,
                          const DeviceOptions& device, const Checkpoints& checkpoints, const Progress& progress) {
  check_options(options);
  Training training{.lesson = prepare_lesson(reports, rules, options, progress)};
  const Lesson& lesson = training.lesson;
  progress.note(
      fmt::format("{} reports to train on, {} to validate and {} held out; {} labels; {} rules, which add {} examples.",
                  lesson.training_rows.size(), lesson.validation_rows.size(), lesson.holdout_rows.size(),
                  reports.names.size(), lesson.rules.size(), lesson.examples.size() - lesson.training_rows.size()));

  const std::vector<std::string> texts = select(reports.texts, lesson.validation_rows);
  const LabelMatrix truth = reports.labels.select(lesson.validation_rows);
  const auto judge = [&](const Scorer& scorer) { return validate(scorer, texts, truth, options).micro_f1; };
  FineTuned tuned = fine_tune(reports, lesson, options, device, judge, checkpoints, progress);
  Validation validation = validate(*tuned.scorer, texts, truth, options);
  require_learning(validation, truth, progress);

  training.history = std::move(tuned.history);
  training.model = {.scorer = std::move(tuned.scorer),
                    .labels = reports.names,
                    .thresholds = std::move(validation.thresholds),
                    .rules = lesson.rules,
                    .text_columns = reports.text_columns,
                    .provenance = std::move(tuned.provenance)};
  for (const auto* rows : {&lesson.training_rows, &lesson.validation_rows}) {
    for (const std::size_t row : *rows) training.model.seen.merge(report_marks(reports.ids[row], reports.texts[row]));
  }
  if (!lesson.holdout_rows.empty()) training.holdout = evaluate(training.model, reports, {}, progress);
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
  json["best_epoch"] = training.history.best_epoch;
  json.update(Json::parse(training.model.provenance));
  return json;
}

}  // namespace interlock
