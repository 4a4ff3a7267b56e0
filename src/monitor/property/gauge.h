#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "logic/filter/evidence.h"
#include "logic/syntax/comparison.h"

namespace interlock {

// One variable for all the comparisons of a column, or of the difference of two, which makes them joint.
// Its values are the classes of readings that they tell apart.
class Gauge {
 public:
  // All must be of the same column or columns.
  explicit Gauge(std::span<const Comparison* const> comparisons);

  const Variable& variable() const { return variable_; }
  // Whether comparison number `index` holds, for each value.
  std::vector<Terminal> truth(std::size_t index) const;

  bool takes_numbers() const { return !cuts_.empty(); }
  // Whether some comparison tells a number apart from those on both sides of it.
  bool singles_out_a_number() const;
  const std::vector<std::string>& texts() const { return texts_; }

  std::uint32_t value_of_number(double number) const;
  // `index` is into `texts`, or their number for any other text.
  std::uint32_t value_of_text(std::size_t index) const { return values_[number_cells() + index]; }
  // A weight for each value, if the true number is normally distributed around the reading.
  void weigh(double reading, double sigma, std::vector<double>& weights) const;

 private:
  // Cells are the stretches between cuts and the cuts themselves, in order; then the texts; then any other text.
  std::size_t number_cells() const { return cuts_.empty() ? 0 : 2 * cuts_.size() + 1; }
  bool holds(const Comparison& comparison, std::size_t cell) const;
  std::string describe(std::size_t first, std::size_t last) const;

  std::vector<double> cuts_;
  std::vector<std::string> texts_;         // By `name_key`.
  std::vector<std::uint32_t> values_;      // By cell.
  std::vector<std::vector<bool>> truths_;  // By value and comparison.
  Variable variable_;
};

}  // namespace interlock
