#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "logic/automata/automaton.h"

namespace interlock {

// What is known at one step: a distribution for each variable, independent of the others.
// Setters throw std::invalid_argument for what is no value or no distribution, and then change nothing.
class Evidence {
 public:
  // Every variable starts as missing.
  explicit Evidence(std::span<const Variable> variables);

  void set_value(std::size_t variable, std::uint32_t value);
  // That a Boolean variable is true.
  void set_probability(std::size_t variable, double probability);
  // A weight for each value, rescaled to sum to 1.
  void set_distribution(std::size_t variable, std::span<const double> weights);
  // Nothing was read, so all values are equally likely.
  void set_missing(std::size_t variable);

  std::size_t variables() const { return values_.size(); }
  bool is_missing(std::size_t variable) const { return slots_[variable].missing; }
  std::size_t missing() const { return missing_; }
  // Whether any reading is uncertain without being missing.
  bool has_doubt() const { return uncertain_ > missing_; }
  bool is_certain() const { return uncertain_ == 0; }
  // Each variable's value, if `is_certain`.
  std::span<const std::uint32_t> values() const { return values_; }

  // All distributions, variable after variable, as a Pass takes them.
  std::span<const double> weights() const { return weights_; }
  std::span<const double> weights(std::size_t variable) const {
    return std::span(weights_).subspan(slots_[variable].offset, slots_[variable].size);
  }
  // The probability of the least likely assignment that is possible, or 0 if that is too small for a double.
  double least_probability() const;

 private:
  struct Slot {
    std::size_t offset = 0;
    std::size_t size = 0;
    double least = 1;  // The smallest weight above 0.
    bool certain = true;
    bool missing = false;
  };

  void mark(Slot& slot, const Slot& now);

  std::vector<Slot> slots_;
  std::vector<double> weights_;
  Assignment values_;
  std::size_t uncertain_ = 0;
  std::size_t missing_ = 0;
};

}  // namespace interlock
