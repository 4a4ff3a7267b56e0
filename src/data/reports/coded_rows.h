#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/labels.h"
#include "data/reports/coding.h"
#include "data/reports/report_file.h"

namespace interlock {

struct Answer {
  std::span<const float> scores;
  std::span<const Truth> labels;
  std::span<const RuleChange> changes;
};

// Spells the rows of an output file. The user's part of a row is spelt when it is read, and the answer added later.
class RowFormat {
 public:
  RowFormat() = default;
  RowFormat(const RowFormat&) = delete;
  RowFormat& operator=(const RowFormat&) = delete;
  virtual ~RowFormat() = default;

  // Called for each file before `header`, when as many of its columns are known as can be.
  virtual void expect(const ReportFile& file) = 0;
  virtual std::string header() const = 0;

  // Called before a file's first row, and again when it gains columns.
  virtual void adopt(const ReportFile& file) = 0;
  virtual std::string start_row(const ReportFile& file) const = 0;
  virtual std::string end_row(const std::optional<Answer>& answer) const = 0;
};

std::unique_ptr<RowFormat> json_lines_format(std::vector<std::string> labels, bool has_changes);
std::unique_ptr<RowFormat> csv_format(std::vector<std::string> labels, bool has_changes);

}  // namespace interlock
