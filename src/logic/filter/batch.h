#pragma once

#include <span>
#include <vector>

#include "base/matrix.h"
#include "logic/filter/filter.h"

// The filter over a batch of sequences, on plain matrices. `weights` has a row for each step, as Evidence::weights.
namespace interlock {

// The rows of one sequence, or of a part of it.
struct Rows {
  std::size_t first = 0;
  std::size_t end = 0;

  std::size_t size() const { return end - first; }
};

std::vector<Evidence> evidence_of(const Automaton& automaton, const Matrix<double>& weights, Rows rows);

// The distribution over the states after each step of each sequence, as [rows, states].
// Throws std::invalid_argument if a variable's weights are no distribution.
Matrix<double> filtered(const Filter& filter, const Matrix<double>& weights, std::span<const Rows> sequences);

// A loss's slopes in the weights, from those in that result.
Matrix<double> filtered_back(const Filter& filter, const Matrix<double>& weights, std::span<const Rows> sequences,
                             const Matrix<double>& slopes);

}  // namespace interlock
