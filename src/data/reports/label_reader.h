#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/spool.h"
#include "data/reports/label_column.h"
#include "data/reports/label_index.h"
#include "data/reports/report_file.h"

namespace interlock {

// Lists the labels that a row speaks of, as in the export of a review.
inline constexpr std::string_view kOfferedColumn = "model_labels";

// What a row says about labels.
struct RowLabels {
  std::vector<Mark> marks;
  LabelScope scope;
};

// Takes in the rows of one file, and at its end says what their labels are.
class LabelReader {
 public:
  LabelReader(const ReportFile& file, const ReadOptions& options, LabelIndex& index)
      : file_(file), options_(options), index_(index) {}

  // The file's current row.
  void add_row();

  // Calls `take` for each row that was added. False if the file has no labels.
  bool finish(const std::function<void(const RowLabels&)>& take);

 private:
  // A column of lists, and how it is read.
  struct Lists {
    std::size_t column = 0;
    bool is_asrs = false;
    bool is_alone = false;
    std::string field;
    std::string home;
    std::string separator;
    std::vector<Mark> scheme;  // A no for each label of its scheme, if it is in one. It then denies no other.
  };

  bool is_answered();
  std::vector<std::size_t> find_flag_columns();
  bool holds_flags(std::size_t column) const;
  std::uint32_t plan_flags(std::size_t column);
  Lists plan_lists(std::size_t column, bool is_alone);
  void plan_scheme(Lists& lists);
  // The cells that were kept of each row, and its line.
  void each_row(const std::function<void(std::span<const Cell>, std::size_t)>& take) const;
  // Each adds the cell's marks, and says whether it denies the labels that it leaves out.
  bool read_asrs_list(const Lists& lists, const Cell& cell, std::size_t line, std::vector<Mark>& marks);
  bool read_list(const Lists& lists, const Cell& cell, std::size_t line, std::vector<Mark>& marks);

  const ReportFile& file_;
  const ReadOptions& options_;
  LabelIndex& index_;
  std::vector<LabelColumn> columns_;
  Spool cells_;  // For each row: its line, the column, kind and text of each cell that may hold labels, and kEnd.
  std::size_t rows_ = 0;
  std::vector<std::size_t> offered_;  // The column of that name, if there is one.
  std::set<std::string> scored_;
  std::vector<std::string> last_scored_;
};

}  // namespace interlock
