#include "monitor/timeline.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <span>

#include "logic/filter/belief.h"

namespace interlock {

Timeline::Timeline(std::uint64_t first, std::uint64_t end)
    : first_(first), end_(end), span_((end - first - 1) / kMostColumns + 1), states_(column(end - 1) + 1) {}

void Timeline::Cell::add(double number) {
  low = count == 0 ? number : std::min(low, number);
  high = count == 0 ? number : std::max(high, number);
  ++count;
  mean += number / count - mean / count;
}

void Timeline::add_number(std::uint64_t step, std::size_t reading, double number) {
  readings_[reading].cells[column(step)].add(number);
}

void Timeline::add_text(std::uint64_t step, std::size_t reading, std::string_view text) {
  if (std::string& kept = readings_[reading].cells[column(step)].text; kept.empty()) kept = text;
}

void Timeline::add_predicate(std::uint64_t step, std::size_t predicate, double probability) {
  predicates_[predicate].cells[column(step)].add(probability);
}

Json Timeline::rows_json(const std::vector<Row>& rows) {
  Json list = Json::array();
  for (const Row& row : rows) {
    Json cells = Json::array();
    for (const Cell& cell : row.cells) {
      Json& own = cells.emplace_back();
      if (cell.count > 0) own = {{"low", cell.low}, {"mean", cell.mean}, {"high", cell.high}};
      if (!cell.text.empty()) own["text"] = cell.text;
    }
    list.push_back({{"name", row.name}, {"cells", std::move(cells)}});
  }
  return list;
}

Json Timeline::json(const Automaton& automaton) const {
  constexpr std::size_t kMostStates = 8;
  const auto by_column = [&](const auto& counts) {
    std::vector<double> means;
    for (const std::map<State, double>& masses : states_) {
      double sum = 0;
      for (const auto& [state, mass] : masses) sum += counts(state) ? mass : 0;
      means.push_back(sum / static_cast<double>(std::min(span_, end_ - first_ - means.size() * span_)));
    }
    return means;
  };
  Json json{{"first", first_},
            {"end", end_},
            {"span", span_},
            {"readings", rows_json(readings_)},
            {"predicates", rows_json(predicates_)}};
  for (const Verdict verdict : kVerdicts)
    json["verdicts"][to_string(verdict)] = by_column([&](State state) { return automaton.verdict(state) == verdict; });

  std::map<State, double> peaks;
  for (const std::map<State, double>& masses : states_) {
    for (const auto& [state, mass] : masses) peaks[state] = std::max(peaks[state], mass);
  }
  std::vector<std::pair<State, double>> shown(peaks.begin(), peaks.end());
  std::ranges::stable_sort(shown, std::greater(), &std::pair<State, double>::second);
  shown.resize(std::min(shown.size(), kMostStates));
  std::ranges::sort(shown);
  json["states"] = Json::array();
  for (const auto& [own, peak] : shown) {
    json["states"].push_back({{"state", own},
                              {"verdict", to_string(automaton.verdict(own))},
                              {"cells", by_column([&](State state) { return state == own; })}});
  }
  json["other_states"] = peaks.size() - shown.size();
  return json;
}

std::vector<Timeline> timelines_of(std::uint64_t steps, std::optional<std::uint64_t> focus) {
  const std::uint64_t close = Timeline::kCloseUp;
  std::vector<Timeline> views{{0, steps}};
  if (steps > close && focus) {
    const std::uint64_t end = std::clamp(*focus + close / 4, close, steps);
    views.emplace_back(end - close, end);
  }
  return views;
}

}  // namespace interlock
