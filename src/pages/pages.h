#pragma once

#include <string>
#include <utility>
#include <vector>

#include "base/json.h"

// HTML from JSON results. A page is one file with no script, and its size has a bound whatever the results' is.
namespace interlock {

// What the results came from, for the page's head: {"Model", "asrs-2025"}.
using PageSources = std::vector<std::pair<std::string, std::string>>;

// From text/details/details.h.
std::string classifier_page(const Json& details, const PageSources& sources = {});

// From `findings_json`, with `gold_audit`: an `audit_json` of any reports, or of none.
std::string rules_page(const Json& details, const PageSources& sources = {});

// From what `ltl compile --json` prints, with `formula` and an `outline_json` as `automaton`.
std::string property_page(const Json& details, const PageSources& sources = {});

// From monitor/check/details.h.
std::string log_page(const Json& details, const PageSources& sources = {});

// From trace/evaluate/details.h, alone or on top of `training_json`.
std::string pipeline_page(const Json& details, const PageSources& sources = {});

}  // namespace interlock
