#include "trace/recipes/calibrate.h"

#include <cmath>
#include <limits>
#include <numeric>

namespace interlock {

Calibration calibrate(const Likelihood& held_out, const Knowledge& knowledge, const Classes& classes,
                      const LogitsOf& logits_of) {
  const Batch batch(held_out.sequences(), knowledge, classes, held_out.examples());
  const Matrix<float> logits = logits_of(batch.stimuli());
  std::vector<std::size_t> all(held_out.examples().size());
  std::iota(all.begin(), all.end(), 0);

  // A few hundred stimuli may hold no mistake, and would then ask for certainty. Both ranges stop short of that.
  Calibration best{.floor = 1e-4};
  double least = std::numeric_limits<double>::infinity();
  const auto consider = [&](const Calibration& candidate) {
    const double loss = held_out(all, batch, batch.readings(logits, candidate));
    if (loss < least) std::tie(best, least) = std::pair(candidate, loss);
  };
  consider(Calibration(best));
  for (int round = 0; round < 2; ++round) {
    for (int step = -6; step <= 12; ++step) consider({std::pow(2, step / 4.0), best.floor});
    for (const double floor : {1e-4, 3e-4, 1e-3, 3e-3, 1e-2, 3e-2, 0.1}) consider({best.temperature, floor});
  }
  return best;
}

std::vector<double> class_offsets(const Likelihood& training, const Knowledge& knowledge, const Classes& classes,
                                  const Calibration& calibration, const LogitsOf& logits_of) {
  const Sequences& sequences = training.sequences();
  const Batch batch(sequences, knowledge, classes, training.examples());
  const Matrix<double> readings = batch.readings(logits_of(batch.stimuli()), calibration);
  const std::vector<std::size_t> offsets = value_offsets(knowledge.automaton);
  std::vector<double> found(classes.names.size());
  std::vector<double> expected(found.size());  // If each variable's values were equally common.
  for (std::size_t row = 0; row < readings.rows(); ++row) {
    for (std::size_t i = 0; i < classes.of_value.size(); ++i) {
      if (sequences.stimuli(batch.rows()[row], i) == kUnknown) continue;
      const std::vector<std::size_t>& own = classes.of_value[i];
      const std::int32_t known = sequences.values(batch.rows()[row], i);
      for (std::int32_t value = 0; value < std::ssize(own); ++value) {
        found[own[value]] += known == kUnknown ? readings(row, offsets[i] + value) : known == value ? 1 : 0;
        expected[own[value]] += 1 / static_cast<double>(own.size());
      }
    }
  }
  // Without this, a class that hardly occurred would be magnified without bound.
  constexpr double kRarest = 0.05;
  std::ranges::transform(found, expected, found.begin(),
                         [](double count, double even) { return count > 0 ? -std::log(count / even + kRarest) : 0; });
  return found;
}

}  // namespace interlock
