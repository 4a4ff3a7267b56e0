#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "logic/filter/filter.h"

namespace interlock {

// The value that an explanation gives a variable at one step.
struct Reading {
  std::uint32_t value = 0;
  bool missing = false;
  double probability = 1;  // Of that value, by the evidence.
};

// The steps of a run since it last left the initial state. Of more than kMaxSteps it keeps the first, the last, and
// between them the latest, those that change the state before those that do not.
class Trail {
 public:
  static constexpr std::size_t kMaxSteps = 16;

  struct Move {
    std::uint64_t step = 0;
    State from = 0;
    State to = 0;
  };

  Trail() = default;
  // `readings` has those of each move in turn.
  Trail(std::vector<Move> moves, std::vector<Reading> readings)
      : moves_(std::move(moves)), readings_(std::move(readings)) {}

  void add(const Move& move, std::span<const std::uint32_t> values, const Evidence& evidence);

  std::span<const Move> moves() const { return moves_; }
  // One for each variable.
  std::span<const Reading> readings(std::size_t move) const {
    const std::size_t variables = readings_.size() / moves_.size();
    return std::span(readings_).subspan(move * variables, variables);
  }

 private:
  std::vector<Move> moves_;
  std::vector<Reading> readings_;
};

// Follows the most probable readings that lead to each state: the filter with a maximum in place of its sum.
// It holds one Trail for each state that is possible, so its memory does not grow with the trace.
class Explainer {
 public:
  struct Run {
    State state = Automaton::kInitial;
    // The logarithm of the run's probability over that of the likeliest readings, so a run that has ended keeps it.
    double score = 0;
    Trail trail;
  };

  Explainer() = default;
  // From what `runs`, `broken` and `steps` gave.
  Explainer(std::vector<Run> runs, std::optional<Run> broken, std::uint64_t steps)
      : runs_(std::move(runs)), violation_(std::move(broken)), steps_(steps) {}

  // Every call takes the same filter.
  void advance(const Filter& filter, const Evidence& evidence);
  // Moves each run to `to(state)` between two steps. One that is then violated ends at the next step.
  void move(auto&& to) {
    for (Run& run : runs_) run.state = to(run.state);
    keep_best();
  }

  // Retires the runs whose verdict is final, as each step does.
  void settle(const Automaton& automaton);

  const std::vector<Run>& runs() const { return runs_; }
  const std::optional<Run>& broken() const { return violation_; }
  std::uint64_t steps() const { return steps_; }
  // The most probable readings under which the property is violated for good, up to the step that does it.
  // Of equally probable ones, those whose last step is the surest, and then the earliest. Null if there are none.
  const Trail* violation() const { return violation_ ? &violation_->trail : nullptr; }
  // The most probable readings under which it is currently violated. Null if there are none.
  const Trail* pending(const Automaton& automaton) const;

 private:
  void keep_best();
  void walk(const Filter& filter, const Evidence& evidence);
  void branch(const Filter& filter, const Evidence& evidence);

  std::vector<Run> runs_{Run{}};  // Those whose verdict can still change.
  std::optional<Run> violation_;
  std::uint64_t steps_ = 0;
};

}  // namespace interlock
