#include "base/hash.h"
#include "logic/rules/losses.h"
#include "neural/encoders/weights.h"
#include "neural/losses/losses.h"
#include "neural/training/loop.h"
#include "store/hub/hub.h"
#include "text/recipes/fit.h"
#include "text/recipes/recipe.h"
#include "text/scorers/transformer.h"

namespace interlock {
namespace {

// Equation 5 of the paper.
class Objective {
 public:
  Objective(const Lesson& lesson, const LabelNames& names, const TrainOptions& options)
      : weights_(options.class_weights.value_or(true) ? positive_weights(lesson.targets)
                                                      : std::vector<float>(names.size(), 1)),
        rule_loss_(make_rule_loss(options.rule_loss, lesson.rules, names)),
        beta_(lesson.rules.empty() ? 0 : options.beta.value_or(0)) {}

  Tensor operator()(const Tensor& logits, const LabelMatrix& truth) const {
    Tensor loss = weighted_bce(logits, truth, weights_);
    if (beta_ == 0) return loss;
    const auto violation = [&](const Matrix<float>& p, Matrix<float>& gradient) {
      return rule_loss_(p, truth, gradient);
    };
    return loss.add(external_loss(logits.sigmoid(), violation), beta_);
  }

 private:
  std::vector<float> weights_;
  RuleLoss rule_loss_;
  double beta_;
};

}  // namespace

Fitted fine_tune(const Reports& reports, const Lesson& lesson, TrainOptions options, const DeviceOptions& device,
                 const std::function<double(const Matrix<float>&)>& judge, Checkpoints checkpoints,
                 const Progress& progress) {
  const std::shared_ptr<const Ops> ops = make_ops(device, Use::training);
  const Hardware hardware = ops->device().is_cpu() ? Hardware::cpu : Hardware::gpu;
  options.encoder = choose_encoder(options, hardware);
  const Pretrained encoder = fetch_pretrained(options.encoder, {kConfigFile, kWeightsFile},
                                              {std::begin(kTokenizerFiles), std::end(kTokenizerFiles)}, progress);
  const EncoderConfig config = read_config(encoder.folder);
  const ReportTokenizer tokenizer(encoder.folder, config, choose_max_tokens(options, hardware, config));
  const Schedule schedule = choose_schedule(options, config, lesson.examples.size());
  const Classifier classifier(config, static_cast<std::int64_t>(reports.names.size()),
                              pretrained_weights(encoder.folder, *config.family, schedule.seed), ops);

  const std::vector<Encoding> encodings = tokenizer.encode(reports.texts);
  progress.note(fmt::format("Fine-tuning {} on {} in {}: up to {} epochs at the rate {:.2g}.", options.encoder,
                            ops->device().str(), to_string(ops->precision()), schedule.epochs, schedule.learning_rate));
  if (const auto cut = std::ranges::count_if(encodings, &Encoding::truncated); cut > 0) {
    progress.note(fmt::format("{} of {} reports are read only as far as token {} (--max-tokens).", cut, reports.size(),
                              tokenizer.max_tokens()));
  }

  options.max_tokens = tokenizer.max_tokens();
  options.epochs = schedule.epochs;
  options.learning_rate = schedule.learning_rate;
  const std::string provenance = provenance_of(reports, options, encoder.revision);
  checkpoints.fingerprint = fmt::format("{:016x}", hash64(provenance + to_text(lesson.rules)));

  const Objective objective(lesson, reports.names, options);
  const auto loss = [&](const TrainingStep& step) {
    std::vector<Tokens> tokens;
    for (const std::size_t example : step.batch) tokens.emplace_back(encodings[lesson.examples[example]].ids);
    return objective(classifier.logits(tokens, step.noise), lesson.targets.select(step.batch));
  };
  const std::vector<std::string> validating = select(reports.texts, lesson.validation_rows);
  const auto validation_logits = [&] {
    return TransformerScorer(tokenizer, classifier, device).logits(validating, {});
  };
  const TrainingTask task{.weights = classifier.weights(),
                          .examples = lesson.examples.size(),
                          .loss = loss,
                          .validate = [&] { return Validated{judge(validation_logits())}; },
                          .score_name = "micro-F1"};
  History history = train(task, schedule, checkpoints, progress);
  return {std::make_shared<TransformerScorer>(tokenizer, classifier, device), validation_logits(), std::move(history),
          provenance};
}

}  // namespace interlock
