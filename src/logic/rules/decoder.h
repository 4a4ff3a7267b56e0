#pragma once

#include <limits>
#include <optional>

#include "logic/asp/user_program.h"
#include "logic/diagram/pass.h"
#include "logic/rules/groups.h"

namespace interlock {

// The cost of breaking a rule that must hold.
inline constexpr double kHard = std::numeric_limits<double>::infinity();

// Finds the cheapest way to change a report's labels, where a change and a broken rule each have a cost. It is exact
// for costs in thousandths, up to 1,000. A group of rules is solved on its decision diagram, or by clingo if that would
// be too large. With a user's program, clingo solves everything.
class Decoder {
 public:
  struct Change {
    std::size_t label = 0;
    std::vector<std::size_t> rules;  // That undoing it alone would break. If none would, the program asked for it.
  };

  // `costs` is by rule, and 0 ignores one. Throws an InputError if no labels keep the hard rules and the program.
  Decoder(const Rules& rules, const LabelNames& names, std::span<const double> costs, UserProgram program = {},
          std::size_t max_nodes = 100'000);

  bool changes_nothing() const { return parts_.empty(); }

  // Changes `labels`, which are all yes or no. `prices` has the cost of changing each.
  std::vector<Change> decode(std::span<Truth> labels, std::span<const float> prices) const;

 private:
  struct Compiled {
    std::vector<GroupDiagram::Meaning> variables;
    Pass pass;
  };
  struct Part {
    RuleGroup group;
    std::optional<Compiled> compiled;
  };

  bool solve_on_diagram(const Compiled& compiled, std::span<Truth> labels, std::span<const float> prices) const;
  bool solve_with_clingo(const RuleGroup& group, std::span<Truth> labels, std::span<const float> prices) const;

  std::vector<Circuit> circuits_;
  std::vector<double> costs_;
  UserProgram program_;
  std::vector<Part> parts_;
};

}  // namespace interlock
