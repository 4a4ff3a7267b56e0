#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "data/reports/label_column.h"
#include "data/reports/label_index.h"
#include "data/reports/report_file.h"

namespace interlock {

// What a row says about labels.
struct RowLabels {
  std::vector<Mark> marks;
  LabelScope scope;
};

// Takes in the rows of one file, and at its end says what their labels are.
class LabelReader {
 public:
  LabelReader(const ReportFile& file, const ReadOptions& options) : file_(file), options_(options) {}

  // The file's current row.
  void add_row();

  // An entry for each row that was added; none if the file has no labels.
  std::optional<std::vector<RowLabels>> finish(LabelIndex& index);

 private:
  // What one distinct cell of a list column says.
  struct List {
    std::vector<Mark> marks;
    bool is_coded = false;  // It denies the labels that it leaves out.
    std::string note;
  };

  bool is_answered();
  std::vector<std::size_t> find_flag_columns();
  bool holds_flags(std::size_t column) const;
  void read_flags(std::size_t column, LabelIndex& index, std::vector<RowLabels>& rows) const;
  void read_lists(const std::vector<std::size_t>& columns, LabelIndex& index, std::vector<RowLabels>& rows);
  std::vector<List> parse_asrs_lists(std::size_t column, const std::string& field, LabelIndex& index) const;
  std::vector<List> parse_lists(std::size_t column, bool is_alone, LabelIndex& index);

  const ReportFile& file_;
  const ReadOptions& options_;
  std::vector<LabelColumn> columns_;
  std::vector<std::size_t> lines_;
  std::set<std::string> scored_;
};

}  // namespace interlock
