#pragma once

#include "logic/diagram/pass.h"
#include "logic/rules/rules.h"
#include "monitor/property/property.h"

namespace interlock {

// The distribution of some labels of one report, if all its labels are independent but for keeping the hard rules.
// Those that the rules link share a variable, whose values are the combinations that the rules allow.
class JointLabels {
 public:
  static constexpr std::size_t kMostLinked = 12;

  // Throws an InputError if the rules contradict each other, or link more than kMostLinked of the `wanted` labels.
  JointLabels(const Rules& hard, const LabelNames& names, const std::vector<std::string>& wanted);

  // By label.
  const std::map<std::string, Meaning>& meanings() const { return meanings_; }

  // Sets the property's variables from the probability of each of the names.
  void weigh(std::span<const float> scores, const Property& property, Evidence& evidence) const;

 private:
  struct Part {
    std::string variable;
    std::vector<std::size_t> labels;        // By the pass's variable.
    Pass pass;                              // To 0 where a rule is broken, and else to 1 plus the wanted labels' bits.
    std::vector<std::size_t> combinations;  // The terminal of each value.

    std::span<const double> masses(std::span<const float> scores, std::vector<double>& cells) const;
  };

  void add_part(const Diagram& allowed, const std::vector<std::size_t>& labels, const LabelNames& names,
                const std::vector<std::string>& wanted);

  std::vector<Part> parts_;
  std::map<std::string, Meaning> meanings_;
};

}  // namespace interlock
