#include <ATen/TensorOperators.h>

#include "neural/losses/losses.h"
#include "neural/ops/matrices.h"
#include "trace/recipes/course.h"
#include "trace/recipes/paper_stages.h"

namespace interlock {
namespace {

using at::Tensor;

Truth truth_of(std::int32_t annotation) {
  return annotation == kUnknown ? Truth::unknown : annotation == 1 ? Truth::yes : Truth::no;
}

// The mean of -log p over the cells that are marked with 1.
Tensor cross_entropy(const Tensor& probabilities, const Matrix<float>& marks) {
  const auto count = std::max<std::int64_t>(1, std::ranges::count(marks.values(), 1));
  return -(probabilities.clamp_min(1e-30).log() * to_tensor(marks, probabilities.device())).sum() / count;
}

Tensor binary_cross_entropy(const Tensor& logits, const LabelMatrix& truth) {
  return weighted_bce(logits, truth, std::vector<float>(truth.columns(), 1));
}

// A batch's annotations, in the shapes of the stages' outputs.
struct Targets {
  Matrix<float> values;
  LabelMatrix predicates;
  Matrix<float> states;
  LabelMatrix accepted;
};

Targets targets_of(const Sequences& sequences, const Automaton& automaton, std::span<const std::size_t> chosen,
                   const std::vector<std::size_t>& rows) {
  const std::vector<std::size_t> offsets = value_offsets(automaton);
  Targets targets{{rows.size(), offsets.back()},
                  {rows.size(), sequences.predicates.columns()},
                  {rows.size(), automaton.states()},
                  {chosen.size(), 1}};
  for (std::size_t at = 0; at < rows.size(); ++at) {
    const std::size_t row = rows[at];
    for (std::size_t i = 0; i < sequences.values.columns(); ++i) {
      if (sequences.stimuli(row, i) == kUnknown || sequences.values(row, i) == kUnknown) continue;
      targets.values(at, offsets[i] + sequences.values(row, i)) = 1;
    }
    std::ranges::transform(sequences.predicates.row(row), targets.predicates.row(at).begin(), truth_of);
    if (sequences.states[row] != kUnknown) targets.states(at, sequences.states[row]) = 1;
  }
  for (std::size_t i = 0; i < chosen.size(); ++i) targets.accepted(i, 0) = truth_of(sequences.list[chosen[i]].accepted);
  return targets;
}

}  // namespace

void follow_paper_recipe(const Course& course, TraceTraining& result) {
  TraceModel& model = result.model;
  const TraceOptions& options = course.options;
  const Sequences& sequences = course.training.sequences;
  const Perception& perception = *model.perception;
  model.paper = std::make_shared<PaperStages>(model.knowledge, options.recipe == "paper-neural" ? options.hidden : 0,
                                              fresh_weights(options.seed), perception.device());
  const PaperStages& stages = *model.paper;
  const int pretraining = std::ranges::count(model.supervision.classes, true) > 0 ? 1 : 0;
  const std::vector<Rows> rows = rows_of(sequences);

  const auto loss = [&](const TrainingStep& step) {
    const auto batch = std::make_shared<Batch>(sequences, model.knowledge, model.classes, select(rows, step.batch));
    const Tensor logits = perception.logits(select(course.training.stimuli, batch->stimuli()), step.noise,
                                            options.augment.value_or(false)) /
                          stages.temperature();
    // The logic takes no NaN, which the loop then reports.
    if (!logits.isfinite().all().item<bool>()) return logits.sum();
    const Tensor readings = external(logits, [batch](const Matrix<double>& values) -> External {
      Matrix<float> rounded(values.rows(), values.columns());
      std::ranges::copy(values.values(), rounded.values().begin());
      const Matrix<double> read = batch->readings(rounded);
      return {read, [batch, read](const Matrix<double>& slopes) { return batch->back(read, slopes); }};
    });
    const Targets targets = targets_of(sequences, model.knowledge.automaton, step.batch, batch->rows());
    Tensor ic = cross_entropy(readings, targets.values);
    if (step.epoch < pretraining) return ic;
    const auto [predicates, states, accepted] = stages(readings, batch->parts());
    return 0.1 * ic + binary_cross_entropy(predicates, targets.predicates) + cross_entropy(states, targets.states) +
           binary_cross_entropy(accepted, targets.accepted);
  };
  const auto take_temperature = [&] { model.calibration.temperature = stages.temperature().item<double>(); };
  const auto validate = [&] {
    take_temperature();
    return mean_accuracy(
        score_sequences(model, course.validation.complete, perception.predict(course.validation.stimuli)));
  };

  NamedTensors weights = perception.weights();
  weights.insert(stages.weights().begin(), stages.weights().end());
  const int epochs = pretraining + options.epochs.value_or(7);
  const Schedule adam{.epochs = epochs,
                      .batch_size = options.batch_size.value_or(8),
                      .learning_rate = options.learning_rate.value_or(1e-4),
                      .warmup = 0,
                      .weight_decay = 0,
                      .clip = 0,
                      .patience = epochs,
                      .seed = static_cast<std::uint64_t>(options.seed),
                      .decay = false};
  result.history = train({weights, rows.size(), loss, validate, "accuracy"}, adam, course.checkpoints, course.progress);
  take_temperature();
}

}  // namespace interlock
