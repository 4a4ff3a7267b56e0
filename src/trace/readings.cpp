#include "trace/readings.h"

#include <cmath>
#include <numeric>
#include <unordered_map>

namespace interlock {

void distribute(std::span<const float> logits, std::span<const std::size_t> classes, const Calibration& calibration,
                std::span<double> probabilities) {
  constexpr double kLowest = -60;  // So that no value is ever impossible, even in float32.
  std::ranges::transform(classes, probabilities.begin(), [&](std::size_t which) {
    return logits[which] / calibration.temperature + (calibration.offsets.empty() ? 0 : calibration.offsets[which]);
  });
  const double highest = std::ranges::max(probabilities);
  double total = 0;
  for (double& p : probabilities) total += p = std::exp(std::max(p - highest, kLowest));
  const double even = calibration.floor / static_cast<double>(classes.size());
  for (double& p : probabilities) p = (1 - calibration.floor) * p / total + even;
}

std::vector<std::size_t> value_offsets(const Automaton& automaton) {
  std::vector<std::size_t> offsets{0};
  for (const Variable& variable : automaton.variables()) offsets.push_back(offsets.back() + variable.values.size());
  return offsets;
}

Batch::Batch(const Sequences& sequences, const Knowledge& knowledge, const Classes& classes,
             std::span<const Rows> parts)
    : sequences_(sequences), classes_(classes), offsets_(value_offsets(knowledge.automaton)) {
  for (const Rows part : parts) {
    parts_.push_back({rows_.size(), rows_.size() + part.size()});
    for (std::size_t row = part.first; row < part.end; ++row) rows_.push_back(row);
  }
  shown_ = sequences.stimuli.select(rows_);
  std::unordered_map<std::int32_t, std::int32_t> places;
  for (std::int32_t& stimulus : shown_.values()) {
    if (stimulus == kUnknown) continue;
    const auto [entry, is_new] = places.try_emplace(stimulus, stimuli_.size());
    if (is_new) stimuli_.push_back(stimulus);
    stimulus = entry->second;
  }
}

Matrix<double> Batch::readings(const Matrix<float>& logits, const Calibration& calibration) const {
  Matrix<double> readings(rows_.size(), offsets_.back());
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    for (std::size_t i = 0; i < shown_.columns(); ++i) {
      const std::span own = readings.row(row).subspan(offsets_[i], offsets_[i + 1] - offsets_[i]);
      if (shown_(row, i) != kUnknown) {
        distribute(logits.row(shown_(row, i)), classes_.of_value[i], calibration, own);
      } else if (const std::int32_t value = sequences_.readings(rows_[row], i); value != kUnknown) {
        own[value] = 1;
      } else {
        std::ranges::fill(own, 1 / static_cast<double>(own.size()));
      }
    }
  }
  return readings;
}

Matrix<double> Batch::back(const Matrix<double>& readings, const Matrix<double>& slopes) const {
  Matrix<double> result(stimuli_.size(), classes_.names.size());
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    for (std::size_t i = 0; i < shown_.columns(); ++i) {
      if (shown_(row, i) == kUnknown) continue;
      const std::vector<std::size_t>& classes = classes_.of_value[i];
      const std::span p = readings.row(row).subspan(offsets_[i], classes.size());
      const std::span slope = slopes.row(row).subspan(offsets_[i], classes.size());
      const double mean = std::inner_product(p.begin(), p.end(), slope.begin(), 0.0);
      for (std::size_t value = 0; value < p.size(); ++value) {
        result(shown_(row, i), classes[value]) += p[value] * (slope[value] - mean);
      }
    }
  }
  return result;
}

std::vector<Rows> rows_of(const Sequences& sequences) {
  std::vector<Rows> rows;
  rows.reserve(sequences.list.size());
  for (const Sequences::Sequence& sequence : sequences.list) rows.push_back(sequence.rows);
  return rows;
}

}  // namespace interlock
