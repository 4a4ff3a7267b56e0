// Interlock's side of bench/speed/encoders.py: times the training loop or prediction, on the job that a JSON file
// describes.
#include <ATen/core/grad_mode.h>
#include <ATen/ops/ones.h>

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/stopwatch.h"
#include "neural/encoders/predict.h"
#include "neural/encoders/weights.h"
#include "neural/losses/losses.h"
#include "neural/training/loop.h"
#include "store/json_file.h"

namespace interlock {
namespace {

// One epoch, after a step that warms up, or on a GPU a whole epoch.
double time_training(const Classifier& classifier, const std::vector<Tokens>& reports, int batch_size) {
  LabelMatrix truth(reports.size(), classifier.labels());
  for (std::size_t row = 0; row < truth.rows(); ++row) truth(row, row % truth.columns()) = Truth::yes;
  const std::vector<float> weights(truth.columns(), 1);

  std::optional<Stopwatch> watch;
  double seconds = 0;
  const auto loss = [&](const TrainingStep& step) {
    if (!watch) watch.emplace();
    return weighted_bce(classifier.logits(select(reports, step.batch), step.noise), truth.select(step.batch), weights);
  };
  const auto end_epoch = [&] { return seconds = watch->seconds(), Validated(); };
  for (const std::int64_t steps : {classifier.ops().device().is_cpu() ? 1 : 0, 0}) {
    watch.reset();
    train({classifier.weights(), reports.size(), loss, end_epoch}, {.batch_size = batch_size, .steps = steps});
  }
  return seconds;
}

double time_prediction(const Classifier& frozen, const std::vector<Tokens>& reports) {
  double best = INFINITY;
  for (int round = 0; round < 2; ++round) {
    const Stopwatch watch;
    predict_logits(frozen, reports);
    best = std::min(best, watch.seconds());
  }
  return best;
}

// Operations a second in the best of several large products with packed weights.
double matrix_rate(const Ops& ops) {
  const at::NoGradGuard no_gradients;
  const std::int64_t size = ops.device().is_cpu() ? 1536 : 8192;
  const Tensor x = at::ones({size, size}, ops.device()).normal_();
  const Linear layer = ops.freeze({x, x[0]});
  double best = 0;
  for (int attempt = 0; attempt < 10; ++attempt) {
    const Stopwatch watch;
    ops.linear(x, layer)[0][0].item();
    best = std::max(best, 2 * static_cast<double>(size * size * size) / watch.seconds());
  }
  return best;
}

Json run(const Json& job) {
  const auto ids = job.at("reports").get<std::vector<std::vector<std::int32_t>>>();
  const std::vector<Tokens> reports(ids.begin(), ids.end());
  const bool trains = job.at("work") == "training";
  const auto ops = make_ops({.device = job.at("device"), .precision = job.at("precision")},
                            trains ? Use::training : Use::prediction);
  const Path folder = job.at("encoder").get<std::string>();
  const Classifier classifier(read_config(folder), job.at("labels"), stored_weights(folder), ops);
  return {{"precision", to_string(ops->precision())},
          {"matrix_rate", matrix_rate(*ops)},
          {"seconds", trains ? time_training(classifier, reports, job.at("batch_size"))
                             : time_prediction(classifier.frozen(ops), reports)}};
}

}  // namespace
}  // namespace interlock

int main(int argc, char** argv) try {
  if (argc != 2) throw interlock::InputError("usage: encoder_bench JOB.json");
  interlock::keep_freed_memory();
  fmt::print("{}\n", interlock::run(interlock::read_json(argv[1])).dump());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
