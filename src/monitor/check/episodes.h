#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "monitor/property/property.h"

namespace interlock {

// Steps that raise the alarm, each within a window of the one before. Both ends are included.
struct Episode {
  std::uint64_t start = 0;
  std::uint64_t end = 0;

  bool operator==(const Episode&) const = default;
};

struct AlarmOptions {
  std::size_t window = 1;
  double threshold = 0.5;

  void describe(auto&& option) {
    option("window", window, "Raise the alarm on the probability of a violation in this many steps");
    option("threshold", threshold, "The probability above which the alarm is raised");
  }
};

// Throws an InputError that names an option which is out of range.
void check_options(const AlarmOptions& options);

// Finds every violation of a trace, where the filter stops at the first.
//
// It raises the alarm when a violation in the window is probable enough, given none before that. So small doubts never
// add up to an episode. The finder then re-arms: it empties the window, and goes on as if as few of that step's
// readings as possible had been different, which keeps open whatever else the property was waiting for.
class EpisodeFinder {
 public:
  struct Finding {
    bool alarm = false;
    bool unchecked = false;  // A missing reading could have broken the property, which by itself raises no alarm.
    double risk = 0;         // The probability of a violation in the window.
  };

  // Minus the logarithm of the probability that a step broke nothing.
  struct Doubt {
    std::uint64_t step = 0;
    double weight = 0;
  };

  // All that it remembers.
  struct Memory {
    Belief belief{Automaton::kInitial};
    std::uint64_t steps = 0;
    std::optional<Episode> episode;  // The latest.
    std::vector<Doubt> doubts;       // The window is those from `oldest` on.
    std::size_t oldest = 0;
    double weight = 0;  // Their sum.
    // Whether a reading has been missing, and whether one has been uncertain, since only one state was possible.
    bool has_missed = false;
    bool has_doubted = false;
  };

  EpisodeFinder() = default;
  explicit EpisodeFinder(Memory memory) : memory_(std::move(memory)) {}

  // A step, so many ticks after the one before. Every call takes the same property and options.
  Finding advance(const Property& property, const AlarmOptions& options, const Evidence& evidence, std::uint64_t ticks);

  const Memory& memory() const { return memory_; }
  // What the likeliest state since re-arming waits for, if anything.
  std::optional<std::string> pending(const Property& property) const;

 private:
  void pass_time(const Property& property, const AlarmOptions& options, std::uint64_t ticks, Finding& finding);
  void take_step(const Property& property, const AlarmOptions& options, const Evidence& evidence, Finding& finding);
  bool raises_alarm(const AlarmOptions& options, Wide unbroken, Finding& finding);
  bool is_only_blind() const { return memory_.has_missed && !memory_.has_doubted; }

  Memory memory_;
};

}  // namespace interlock
