#include "data/reports/asrs.h"

#include <algorithm>
#include <array>
#include <utility>

#include "data/reports/columns.h"
#include "data/reports/label_cells.h"

namespace interlock::asrs {
namespace {

constexpr std::string_view kFieldMark = ": ";

// How every value of Anomaly begins, free text aside.
constexpr std::array<std::string_view, 14> kAnomalyFamilies = {"ATC Issue ",
                                                               "Aircraft Equipment Problem ",
                                                               "Airspace Violation All Types",
                                                               "Conflict Airborne Conflict",
                                                               "Conflict Ground Conflict",
                                                               "Conflict NMAC",
                                                               "Deviation - ",
                                                               "Deviation / Discrepancy - ",
                                                               "Flight Deck / Cabin / Aircraft Event ",
                                                               "Ground Event / Encounter ",
                                                               "Ground Excursion ",
                                                               "Ground Incursion ",
                                                               "Inflight Event / Encounter ",
                                                               "No Specific Anomaly Occurred "};

// An old beginning of a name, and today's.
constexpr std::array<std::pair<std::string_view, std::string_view>, 2> kRenamed = {{
    {"Deviation - Procedural ", "Deviation / Discrepancy - Procedural "},
    {"Flight Crew FLC Overrode Automation", "Flight Crew Overrode Automation"},
}};

bool is_anomaly(std::string_view value) {
  return std::ranges::any_of(kAnomalyFamilies, [&](std::string_view family) { return value.starts_with(family); });
}

bool is_free_text(std::string_view value) { return value.starts_with("Other ") && value != "Other / Unknown"; }

// NASA turns every comma into a semicolon, so these come apart from "Conflict Ground Conflict".
bool is_severity(std::string_view value) { return value == "Critical" || value == "Less Severe"; }

std::string current_name(std::string_view value) {
  for (const auto& [old_start, new_start] : kRenamed) {
    if (value.starts_with(old_start)) return std::string(new_start).append(value.substr(old_start.size()));
  }
  return std::string(value);
}

}  // namespace

std::vector<std::size_t> find(const std::vector<std::string>& columns, std::string_view name) {
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (ends_with_name(columns[i], name)) found.push_back(i);
  }
  return found;
}

bool is_export(const std::vector<std::string>& columns) {
  const auto has = [&](std::string_view name) { return !find(columns, name).empty(); };
  const auto fields =
      std::ranges::count_if(std::array<std::string_view, 4>{kNarrative, kAnomaly, kResult, "Synopsis"}, has);
  return fields >= (has(kId) ? 1 : 4);
}

std::vector<std::string> grouped_columns(const Table& table) {
  std::vector<std::string> columns = table.columns();
  const std::vector<std::string>& groups = table.title();
  if (groups.empty() || !is_export(columns)) return columns;
  for (const std::size_t id : find(columns, kId)) {
    if (id < groups.size() && !groups[id].empty()) return columns;  // ACN has no group, so this is a title.
  }
  for (std::size_t i = 0; i < std::min(columns.size(), groups.size()); ++i) {
    if (!groups[i].empty() && !columns[i].empty())
      columns[i] = fmt::format("{}{}{}", groups[i], kGroupMark, columns[i]);
  }
  return columns;
}

bool is_placeholder(std::string_view narrative) {
  return narrative.starts_with('[') && narrative.find(']') == narrative.find_last_not_of('.') &&
         narrative.find(" no additional ") != std::string_view::npos;
}

std::string field_of_column(const std::string& column) {
  for (const std::string_view field : {kAnomaly, kResult}) {
    if (ends_with_name(column, field)) return std::string(field);
  }
  return std::string(short_name(column));
}

std::string_view field_of_label(std::string_view label) {
  const std::size_t mark = label.find(kFieldMark);
  return mark == std::string_view::npos ? kAnomaly : label.substr(0, mark);
}

Labels parse_labels(std::string_view cell, std::string_view field) {
  const std::string prefix = field == kAnomaly ? "" : std::string(field).append(kFieldMark);
  Labels labels;
  bool in_free_text = false;
  for (const std::string& value : split_list(cell, ";")) {
    in_free_text = is_free_text(value) || (in_free_text && !is_anomaly(value));
    if (in_free_text) {
      labels.has_free_text = true;
    } else if (is_severity(value) && !labels.names.empty()) {
      labels.names.back() += ", " + value;
    } else {
      labels.names.push_back(prefix + current_name(value));
    }
  }
  return labels;
}

}  // namespace interlock::asrs
