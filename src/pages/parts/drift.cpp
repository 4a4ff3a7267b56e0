#include <fmt/format.h>

#include "pages/draw/charts.h"
#include "pages/draw/words.h"
#include "pages/parts/parts.h"

namespace interlock::pages {
namespace {

// The middle 90%, the middle half and the median, in training and now.
Json spread_view(const Json& spread, const Json& measured, const std::string& title, std::string (*figure)(double)) {
  constexpr std::size_t kLow = 0, kQuarter = 4, kMedian = 9, kThreeQuarters = 14, kHigh = 18;
  const std::vector<double> before = spread["before"], now = spread["now"];
  const double low = std::min(before[kLow], now[kLow]), high = std::max(before[kHigh], now[kHigh]);
  const auto x_of = [&](double value) { return high > low ? 76 + 240 * (value - low) / (high - low) : 196; };
  Drawing drawing(344, 100);
  drawing.text({0, 9}, title, "bold");
  const auto draw = [&](const std::vector<double>& cuts, double y, const char* name, const std::string& colour) {
    drawing.text({0, y}, name);
    drawing.line({{x_of(cuts[kLow]), y}, {x_of(cuts[kHigh]), y}}, "stroke " + colour);
    drawing.rectangle({x_of(cuts[kQuarter]), y - 6, x_of(cuts[kThreeQuarters]) - x_of(cuts[kQuarter]), 12},
                      "fill " + colour);
    drawing.circle({x_of(cuts[kMedian]), y}, 3.5, "ring " + colour);
    drawing.text({x_of(cuts[kMedian]), y - 14}, figure(cuts[kMedian]), "middle");
  };
  draw(before, 44, "training", "grey");
  draw(now, 77, "these", "blue");
  drawing.text({x_of(low), 93}, figure(low), "middle quiet small");
  drawing.text({x_of(high), 93}, figure(high), "middle quiet small");
  // Kolmogorov and Smirnov's test at 1%, and a gap large enough to matter.
  const double by_chance =
      1.63 * std::sqrt(1 / std::max(1.0, measured[0].get<double>()) + 1 / measured[1].get<double>());
  return {{"drawing", drawing.json(title)},
          {"shifted", spread["distance"] > std::max(0.15, by_chance)},
          {"before", figure(before[kMedian])},
          {"now", figure(now[kMedian])}};
}

}  // namespace

Json drift_view(const Json& details) {
  constexpr std::size_t kShown = 10;
  constexpr double kClearly = 3.29;  // Standard errors, which chance gives one label in a thousand.
  const Json& drift = details["drift"];
  if (drift.is_null()) return nullptr;
  struct Change {
    std::string label;
    double before;
    Estimate now;
    double errors;
  };
  std::vector<Change> changes;
  std::size_t label = 0;
  for (const auto& [name, scores] : details["labels"].items()) {
    const double had = drift["positives"][label], of = had + drift["negatives"][label].get<double>();
    const double has = scores["support"], known = scores["known"];
    ++label;
    if (of == 0 || known == 0) continue;
    // The arcsine makes the error of a share the same for rare labels and common ones. A quarter steadies small counts.
    const auto angle = [](double count, double all) { return 2 * std::asin(std::sqrt((count + 0.25) / (all + 0.5))); };
    const double gap = std::abs(angle(has, known) - angle(had, of));
    const Estimate now = wilson(has / known, known);
    const bool could_be_same = now.low <= had / of && had / of <= now.high;
    changes.push_back({name, had / of, now, could_be_same ? 0 : gap / std::sqrt(1 / of + 1 / known)});
  }
  std::ranges::stable_sort(changes, std::greater(), [](const Change& own) {
    return std::pair(own.errors > kClearly, std::abs(own.now.value - own.before));
  });
  const auto shifted = std::ranges::count_if(changes, [](const Change& own) { return own.errors > kClearly; });
  changes.resize(std::min(changes.size(), kShown));
  double most = 0.01;
  for (const Change& own : changes) most = std::max({most, own.before, own.now.high});
  Json rows = Json::array();
  for (const auto& [name, before, now, errors] : changes)
    rows.push_back({{"label", name},
                    {"before", before},
                    {"now", now.value},
                    {"shifted", errors > kClearly},
                    {"drawing", interval_bar(now, before, most)}});
  return {{"reports", drift["reports"]},
          {"from", drift["from"]},
          {"to", drift["to"]},
          {"common_words", drift["common_words"]},
          {"words", spread_view(drift["words"], drift["measured"], "Words in a report", whole)},
          {"familiar", spread_view(drift["familiar"], drift["measured"], "Share of familiar words", percent)},
          {"shifted", shifted},
          {"labels", std::move(rows)}};
}

}  // namespace interlock::pages
