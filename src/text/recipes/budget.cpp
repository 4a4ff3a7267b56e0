#include "text/recipes/budget.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <ranges>

#include "base/error.h"
#include "base/names.h"
#include "data/tables/cell.h"

namespace interlock {

double parse_budget(const std::string& text) {
  static const std::map<std::string, double> kUnits{{"s", 1},    {"sec", 1},     {"second", 1},  {"seconds", 1},
                                                    {"m", 60},   {"min", 60},    {"minute", 60}, {"minutes", 60},
                                                    {"h", 3600}, {"hour", 3600}, {"hours", 3600}};
  const auto is_letter = [](char byte) { return std::isalpha(static_cast<unsigned char>(byte)) != 0; };
  double seconds = 0;
  for (std::string_view rest = trimmed(text); !rest.empty() || seconds == 0;) {
    const auto* const start = std::ranges::find_if(rest, is_letter);
    const auto* const end = std::find_if_not(start, rest.end(), is_letter);
    const double count = parse_number({rest.begin(), start}).value_or(0);
    const auto unit = kUnits.find(name_key({start, end}));
    if (count <= 0 || unit == kUnits.end())
      throw InputError("--budget is \"{}\"; write a time such as 90s, 10m or 1.5h", text);
    seconds += count * unit->second;
    rest = {end, rest.end()};
  }
  return seconds;
}

Effort effort_of(const Workload& work, double pace, std::int64_t layers, std::int64_t steps) {
  constexpr double kRestInLayers = 0.2;  // The embeddings and label attention.
  constexpr double kScoring = 1 / 3.0;   // Of training's cost.
  const double token =
      pace * (static_cast<double>(layers) + kRestInLayers) / (static_cast<double>(work.layers) + kRestInLayers);
  const std::int64_t earlier_epochs = (steps - 1) / work.epoch_steps;
  const double stepping =
      static_cast<double>(steps) * work.step + kScoring * static_cast<double>(earlier_epochs) * work.validation;
  const double closing =
      work.other_seconds +
      token * (work.catch_up + kScoring * (work.holdout + (work.catch_up > 0 ? 2 : 1) * work.validation));
  return {layers, steps, token * stepping + closing, closing};
}

std::optional<Effort> fit_effort(const Workload& work, double pace, double seconds, std::int64_t fewest_layers) {
  // Depth is worth less than two passes, or than some thousands of steps on a large set.
  const std::int64_t enough = std::min({work.most_steps, 2 * work.epoch_steps, std::int64_t{3000}});
  for (std::int64_t layers = work.layers; layers >= fewest_layers; --layers) {
    const auto fits = [&](std::int64_t steps) { return effort_of(work, pace, layers, steps).seconds <= seconds; };
    const auto candidates = std::views::iota(std::int64_t{1}, work.most_steps + 1);
    const std::int64_t steps = std::ranges::partition_point(candidates, fits) - candidates.begin();
    if (steps >= (layers == fewest_layers ? 1 : enough)) return effort_of(work, pace, layers, steps);
  }
  return std::nullopt;
}

}  // namespace interlock
