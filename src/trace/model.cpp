#include "trace/model.h"

#include "neural/perception/perception.h"
#include "trace/recipes/paper_stages.h"

namespace interlock {

Matrix<float> classify(const TraceModel& model, std::span<const Path> files, const Progress& progress) {
  constexpr std::size_t kAtOnce = 1024;
  Matrix<float> logits(files.size(), model.classes.names.size());
  for (std::size_t first = 0; first < files.size(); first += kAtOnce) {
    const std::span some = files.subspan(first, std::min(kAtOnce, files.size() - first));
    const Matrix<float> part = model.perception->predict(model.perception->read(some));
    std::ranges::copy(part.values(), logits.row(first).begin());
    progress.advance("Classifying", static_cast<double>(first + some.size()), static_cast<double>(files.size()));
  }
  return logits;
}

Beliefs beliefs_of(const TraceModel& model, const Matrix<double>& readings, std::span<const Rows> sequences,
                   const InferenceOptions& options) {
  if (options.logic == "fuzzy") return fuzzy_beliefs(model.knowledge, readings, sequences);
  if (options.logic == "own" && model.paper) return model.paper->beliefs(readings, sequences);
  return exact_beliefs(model.knowledge, options.prior == "uniform" ? Prior() : model.prior, readings, sequences);
}

std::vector<Sensor> sensors_of(const TraceModel& model, const Path& root) {
  std::vector<Sensor> sensors(model.classes.of_value.size());
  for (std::size_t i = 0; i < sensors.size(); ++i) {
    if (model.classes.of_value[i].empty()) continue;
    // Nothing is remembered by name, since a recorder may write each clip over the last.
    sensors[i] = [&model, root, i](std::string_view name) {
      const Matrix<float> logits = classify(model, std::array{root / name});
      std::vector<double> probabilities(model.classes.of_value[i].size());
      distribute(logits.row(0), model.classes.of_value[i], model.calibration, probabilities);
      return probabilities;
    };
  }
  return sensors;
}

}  // namespace interlock
