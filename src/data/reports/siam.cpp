#include "data/reports/siam.h"

#include <algorithm>

#include "data/reports/label_cells.h"

namespace interlock {
namespace {

class SiamTable final : public Table {
 public:
  SiamTable(Input texts, std::unique_ptr<Table> matrix)
      : Table(texts.name()), texts_(std::move(texts)), matrix_(std::move(matrix)) {
    columns_ = {"id", "text"};
    for (std::size_t i = 0; matrix_ && i < matrix_->columns().size(); ++i) columns_.push_back(siam_label(i));
  }

  bool next() override {
    const bool has_text = next_text();
    if (!matrix_) return has_text;
    if (matrix_->next() != has_text) {
      throw InputError(Location{matrix_->where().file},
                       "this matrix has {} rows than {} has reports; they must pair up", has_text ? "fewer" : "more",
                       where_.file);
    }
    if (!has_text) {
      for (const std::string& line : matrix_->notes().lines(matrix_->where().file)) notes_.remark(line);
      return false;
    }
    require_flags(*matrix_);
    row_.insert(row_.end(), matrix_->row().begin(), matrix_->row().end());
    return true;
  }

 private:
  bool next_text() {
    const std::optional<std::string_view> line = take_filled_line(texts_);
    if (!line) return false;
    const std::size_t tilde = line->find('~');
    if (tilde == std::string_view::npos) throw InputError(where_, "expected a report as id~text");
    row_ = {{line->substr(0, tilde), Cell::Kind::text}, {line->substr(tilde + 1), Cell::Kind::text}};
    return true;
  }

  Input texts_;
  std::unique_ptr<Table> matrix_;
};

}  // namespace

std::string siam_label(std::size_t column) { return fmt::format("{}{:02}", kSiamPrefix, column + 1); }

bool is_siam_text(const Input& input) {
  const std::string_view start = trimmed(input.window());
  const std::size_t digits = start.find_first_not_of("0123456789");
  return digits > 0 && digits != std::string_view::npos && start[digits] == '~';
}

bool is_siam_matrix(const Table& table) {
  return !table.may_gain_columns() && std::ranges::all_of(table.columns(), &std::string::empty);
}

void require_flags(const Table& matrix) {
  for (std::size_t i = 0; i < matrix.row().size(); ++i) {
    if (matrix.row()[i].kind == Cell::Kind::absent)
      throw InputError(matrix.where(), "this row of the matrix is too short");
    if (parse_flag(matrix.row()[i].text)) continue;
    throw InputError(matrix.where(), "cell {} is not 1, 0 or -1; a table that is no label matrix needs a header",
                     i + 1);
  }
}

std::unique_ptr<Table> open_siam(Input texts, std::unique_ptr<Table> matrix) {
  return std::make_unique<SiamTable>(std::move(texts), std::move(matrix));
}

}  // namespace interlock
