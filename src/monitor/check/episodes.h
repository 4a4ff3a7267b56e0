#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "logic/filter/filter.h"

namespace interlock {

// Steps in a row that each break the property. Both ends are included.
struct Episode {
  std::uint64_t start = 0;
  std::uint64_t end = 0;

  bool operator==(const Episode&) const = default;
};

// Finds every violation of a trace, where the filter stops at the first.
//
// A step breaks the property if it more likely does than not, given that no step has since the last one reported. So
// small doubts never add up to an episode. The finder then re-arms: it goes on as if as few of that step's readings
// as possible had been different, which keeps open whatever else the property was waiting for.
class EpisodeFinder {
 public:
  // Every call takes the same filter.
  void advance(const Filter& filter, const Evidence& evidence);

  const std::vector<Episode>& episodes() const { return episodes_; }
  // The likeliest state since re-arming, if it waits for something.
  std::optional<State> pending(const Automaton& automaton) const;

 private:
  Belief belief_;
  std::vector<Episode> episodes_;
  std::uint64_t steps_ = 0;
};

}  // namespace interlock
