#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "data/tables/table.h"

// What is particular to the exports of NASA's ASRS Database Online.
namespace interlock::asrs {

inline constexpr std::string_view kId = "ACN";
inline constexpr std::string_view kDate = "Date";
inline constexpr std::string_view kNarrative = "Narrative";
inline constexpr std::string_view kAnomaly = "Anomaly";
inline constexpr std::string_view kResult = "Result";

// The columns that have one of NASA's names, however the header's two rows were cut or joined.
std::vector<std::size_t> find(const std::vector<std::string>& columns, std::string_view name);

bool is_export(const std::vector<std::string>& columns);

// The table's columns, each after its group if the table is an export with both header rows.
std::vector<std::string> grouped_columns(const Table& table);

// Such as "[Report narrative contained no additional information.]".
bool is_placeholder(std::string_view narrative);

// What a column's labels are named after: "Result" for "Events | Result".
std::string field_of_column(const std::string& column);
// The inverse of the naming in `parse_labels`: "Result" for "Result: Flight Crew Diverted", and "Anomaly" by default.
std::string_view field_of_label(std::string_view label);

struct Labels {
  std::vector<std::string> names;
  bool has_free_text = false;  // An "Other ..." value, which is no label.
};

// A cell's labels under today's names. Except in Anomaly, each begins with the field: "Result: ...".
Labels parse_labels(std::string_view cell, std::string_view field);

}  // namespace interlock::asrs
