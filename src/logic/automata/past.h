#pragma once

#include <unordered_set>

#include "logic/automata/machine.h"

namespace interlock {

// A formula's past operators. The future-time translation takes each for an atom, and `resolve` then gives that atom
// its meaning, as a product with the little that the operator must remember.
class Past {
 public:
  // The steps or ticks from now at which an operator holds by what has happened so far: ascending, with gaps between.
  using Memory = std::vector<std::pair<std::uint64_t, std::uint64_t>>;

  // Throws an InputError for a future operator under a past one.
  Past(const Formula& formula, Duration tick);

  bool empty() const { return operators_.empty(); }
  // The formula with an atom in place of each past operator, which is named and printed as that was.
  const Formula& future() const { return future_; }
  // The atoms of the operators' operands.
  std::vector<std::string> atoms() const;
  bool stands_for_operator(const std::string& atom) const;

  // The machine that reads none of those stand-ins. `names` are its variables', of which a tick must be the first.
  Machine resolve(Machine machine, const std::vector<std::string>& names, const CompileOptions& options) const;

  // Follows one step of a trace, and adds the stand-ins that hold there. `memories` starts empty.
  void follow(std::vector<Memory>& memories, std::unordered_set<std::string_view>& true_atoms) const;

 private:
  // left S[first..last] right, or its negation. Y, O and H are cases of that.
  struct Since {
    std::string name;
    Formula left;
    Formula right;
    std::optional<Bounds> bounds;  // In steps or ticks.
    bool negated = false;

    bool step(Memory& memory, bool left_holds, bool right_holds) const;
    void tick(Memory& memory) const;
  };

  Formula lower(Formula formula, bool in_past, Duration tick);
  static Machine eliminate(const Since& since, const Machine& machine, const std::vector<std::string>& names,
                           const CompileOptions& options);

  std::vector<Since> operators_;  // Each after those in its operands.
  Formula future_;
};

}  // namespace interlock
