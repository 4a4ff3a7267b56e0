#include "logic/filter/evidence.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

namespace interlock {

Evidence::Evidence(std::span<const Variable> variables) : values_(variables.size()) {
  for (const Variable& variable : variables) {
    slots_.push_back({.offset = weights_.size(), .size = variable.values.size()});
    weights_.resize(weights_.size() + variable.values.size());
    set_missing(slots_.size() - 1);
  }
}

void Evidence::set_value(std::size_t variable, std::uint32_t value) {
  Slot& slot = slots_.at(variable);
  if (value >= slot.size) throw std::invalid_argument("a value lies outside its variable's domain");
  if (slot.certain && !slot.missing) {
    weights_[slot.offset + values_[variable]] = 0;
  } else {
    std::fill_n(&weights_[slot.offset], slot.size, 0.0);
    mark(slot, {});
  }
  weights_[slot.offset + value] = 1;
  values_[variable] = value;
}

void Evidence::set_probability(std::size_t variable, double probability) {
  set_distribution(variable, std::array{1 - probability, probability});
}

void Evidence::set_distribution(std::size_t variable, std::span<const double> weights) {
  Slot& slot = slots_.at(variable);
  double total = 0;
  double least = HUGE_VAL;
  std::size_t possible = 0;
  std::size_t zeros = 0;
  for (const double weight : weights) {
    total += weight;
    zeros += weight == 0 ? 1 : 0;
    if (weight > 0) {
      least = std::min(least, weight);
      ++possible;
    }
  }
  if (weights.size() != slot.size || possible + zeros != slot.size || !std::isnormal(total)) {
    throw std::invalid_argument("a distribution needs a finite weight of 0 or more for each value, not all 0");
  }
  if (possible == 1) {
    set_value(variable, static_cast<std::uint32_t>(std::ranges::find(weights, least) - weights.begin()));
    return;
  }
  const double scale = 1 / total;
  std::ranges::transform(weights, &weights_[slot.offset], [scale](double weight) { return weight * scale; });
  mark(slot, {.least = least * scale, .certain = false});
}

void Evidence::set_missing(std::size_t variable) {
  Slot& slot = slots_.at(variable);
  const double share = 1 / static_cast<double>(slot.size);
  std::fill_n(&weights_[slot.offset], slot.size, share);
  mark(slot, {.least = share, .certain = slot.size == 1, .missing = true});
}

double Evidence::least_probability() const {
  double product = 1;
  for (const Slot& slot : slots_) product *= slot.least;
  return product;
}

void Evidence::mark(Slot& slot, const Slot& now) {
  uncertain_ += static_cast<std::size_t>(slot.certain) - static_cast<std::size_t>(now.certain);
  missing_ += static_cast<std::size_t>(now.missing) - static_cast<std::size_t>(slot.missing);
  slot = {slot.offset, slot.size, now.least, now.certain, now.missing};
}

}  // namespace interlock
