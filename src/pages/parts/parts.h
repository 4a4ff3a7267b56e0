#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "base/json.h"

// Each turns a part of the results into what one template shows: drawings, and lists that are cut to size.
namespace interlock::pages {

// For automaton.html, from an `outline_json`.
Json automaton_view(const Json& outline);
// The colour of a verdict, by its name.
const char* colour_of(std::string_view verdict);

struct TimelineMarks {
  std::optional<std::uint64_t> step;  // Of the violation.
  std::string words;                  // What happened there.
  Json episodes = Json::array();      // Each with `start` and `end`.
};

// For timelines.html: the `timelines` of a trace, which it may lack.
Json timelines_view(const Json& trace, const TimelineMarks& marks);

// For rule_graph.html, from the `audit_json` of the true labels and, unless it is null, that of the predictions.
// The rules of the `faulty` lines are drawn first, and in red.
Json rules_view(const Json& gold, const Json& predicted, const std::vector<std::size_t>& faulty = {});

// For classifier.html, from its details.
Json months_view(const Json& details);
Json drift_view(const Json& details);

// The first of a list.
inline Json first_of(const Json& list, std::size_t count) {
  return Json::array_t(list.begin(), list.begin() + static_cast<std::ptrdiff_t>(std::min(count, list.size())));
}

}  // namespace interlock::pages
