#pragma once

#include <cstdint>
#include <optional>

// Fits fine-tuning into a time.
namespace interlock {

// Fewer steps leave a transformer with nothing to add to n-grams.
inline constexpr std::int64_t kFewestSteps = 200;

// In tokens, but for the counts of steps and layers.
struct Workload {
  std::int64_t layers = 0;
  std::int64_t epoch_steps = 0;
  std::int64_t most_steps = 0;
  double step = 0;
  double validation = 0;  // Scored after each epoch.
  double holdout = 0;     // Scored once.
  double catch_up = 0;    // Trained on once, at the end.
  double other_seconds = 0;
};

struct Effort {
  std::int64_t layers = 0;
  std::int64_t steps = 0;
  double seconds = 0;
  double closing_seconds = 0;  // The part of them that follows the last step.
};

// `pace` is the seconds that training takes for a token with all the layers.
Effort effort_of(const Workload& work, double pace, std::int64_t layers, std::int64_t steps);

// The most layers, down to `fewest_layers`, that can be trained well in the time, with as many steps as it allows.
// Nothing if not one step fits.
std::optional<Effort> fit_effort(const Workload& work, double pace, double seconds, std::int64_t fewest_layers);

}  // namespace interlock
