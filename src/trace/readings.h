#pragma once

#include <span>
#include <vector>

#include "trace/classes.h"
#include "trace/data/sequences.h"

namespace interlock {

// How a network's logits become probabilities. The default is a plain softmax.
struct Calibration {
  double temperature = 1;
  double floor = 0;  // The share of the probability that is spread evenly, for a stimulus that misleads altogether.
  // By class, or empty. They take out how common each class was in training, since the filter expects evidence
  // that finds all values equally likely beforehand.
  std::vector<double> offsets;
};

// The probability of each of the `classes`, from a logit for every class.
void distribute(std::span<const float> logits, std::span<const std::size_t> classes, const Calibration& calibration,
                std::span<double> probabilities);

// Where each variable's values start in a row of readings, and then the row's length.
std::vector<std::size_t> value_offsets(const Automaton& automaton);

// Some stretches of sequences, one after another, and the stimuli that they show. The arguments must outlive it.
class Batch {
 public:
  Batch(const Sequences& sequences, const Knowledge& knowledge, const Classes& classes, std::span<const Rows> parts);

  // Into Sequences::files, each once.
  const std::vector<std::size_t>& stimuli() const { return stimuli_; }
  // Of the sequences, for each row of the batch.
  const std::vector<std::size_t>& rows() const { return rows_; }
  // The parts, as rows of the batch.
  const std::vector<Rows>& parts() const { return parts_; }

  // A distribution for each variable at each step, from a row of logits for each of `stimuli()`. It sees no annotation.
  Matrix<double> readings(const Matrix<float>& logits, const Calibration& calibration = {}) const;
  // A loss's slopes in the logits, from those in readings that had no calibration.
  Matrix<double> back(const Matrix<double>& readings, const Matrix<double>& slopes) const;

 private:
  const Sequences& sequences_;
  const Classes& classes_;
  std::vector<std::size_t> offsets_;
  std::vector<std::size_t> stimuli_;
  std::vector<std::size_t> rows_;
  std::vector<Rows> parts_;
  Matrix<std::int32_t> shown_;  // [rows, variables], into `stimuli_`.
};

// The rows of each sequence.
std::vector<Rows> rows_of(const Sequences& sequences);

}  // namespace interlock
