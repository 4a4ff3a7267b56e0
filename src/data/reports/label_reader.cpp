#include "data/reports/label_reader.h"

#include <algorithm>

#include "base/names.h"
#include "data/reports/asrs.h"
#include "data/reports/columns.h"
#include "data/reports/label_cells.h"
#include "data/tables/json_lines.h"

namespace interlock {
namespace {

using Value = LabelColumn::Value;

// How far other cells may outnumber flags in a column before it is no longer watched.
constexpr std::size_t kPatience = 100;

bool contains(const std::vector<std::size_t>& columns, std::size_t column) {
  return std::ranges::find(columns, column) != columns.end();
}

// A list gives names. An object gives each name a flag.
std::vector<std::pair<std::string, Truth>> parse_cell(const Value& value, const std::string& separator,
                                                      const Location& where) {
  std::vector<std::pair<std::string, Truth>> labels;
  const bool is_object = value.text.starts_with('{');
  const auto items = is_object || value.text.starts_with('[') ? json_items(value.text) : std::nullopt;
  if (!items) {
    const auto printed = parse_python_list(value.text);
    for (const auto& name : printed ? *printed : split_list(value.text, separator))
      labels.emplace_back(name, Truth::yes);
    return labels;
  }
  const auto is_bit = [](const JsonItem& item) { return item.kind == Cell::Kind::json && parse_flag(item.text); };
  if (!is_object && items->size() > 2 && std::ranges::all_of(*items, is_bit)) {
    throw InputError(where, "a list of 0 and 1 does not name its labels; list the names, or give each label a column");
  }
  for (const JsonItem& item : *items) {
    const std::optional<Truth> truth = is_object ? parse_flag(item.text) : Truth::yes;
    if (!truth) throw InputError(where, "the label \"{}\" is neither 0 nor 1", item.key);
    if (!is_object && item.kind != Cell::Kind::text && !parse_number(item.text)) {
      throw InputError(where, "a list of labels holds something that is not a name");
    }
    labels.emplace_back(is_object ? item.key : item.text, *truth);
  }
  return labels;
}

}  // namespace

void LabelReader::add_row() {
  const std::span<const Cell> row = file_.table().row();
  const Layout& layout = file_.layout();
  const std::size_t line = file_.table().where().line;
  columns_.resize(row.size());
  if (!layout.labels.empty()) {
    const bool answered = is_answered();
    for (const std::size_t i : layout.labels) columns_[i].add(lines_.size(), answered ? row[i] : Cell{}, line);
  } else {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const bool may_hold_flags = columns_[i].misfits() <= columns_[i].flags() + kPatience;
      if (may_hold_flags) columns_[i].add(lines_.size(), row[i], line);
    }
  }
  lines_.push_back(line);
}

// Collects the names that a model scored. Its CSV row with no scores and no labels has no answer.
bool LabelReader::is_answered() {
  const Layout& layout = file_.layout();
  const std::span<const Cell> row = file_.table().row();
  bool has_score_columns = false;
  for (const std::size_t column : layout.scores) {
    if (file_.columns()[column] != kScoresColumn) {
      if (!is_blank(row[column])) return true;
      has_score_columns = true;
    } else if (row[column].kind == Cell::Kind::json && row[column].text.starts_with('{')) {
      for (JsonItem& item : json_items(row[column].text).value_or(std::vector<JsonItem>())) {
        scored_.insert(std::move(item.key));
      }
    }
  }
  return !has_score_columns || !is_blank(row[layout.labels.front()]);
}

std::optional<std::vector<RowLabels>> LabelReader::finish(LabelIndex& index) {
  const Layout& layout = file_.layout();
  columns_.resize(file_.columns().size());
  std::vector<std::size_t> flags;
  std::vector<std::size_t> lists;
  for (const std::size_t column : layout.labels) (holds_flags(column) ? flags : lists).push_back(column);
  if (layout.labels.empty() && options_.labels.empty()) flags = find_flag_columns();
  if (flags.empty() && lists.empty()) return std::nullopt;

  for (const std::size_t column : layout.scores) {
    const std::string& name = file_.columns()[column];
    if (name != kScoresColumn) scored_.insert(name.substr(kScorePrefix.size()));
  }
  for (const std::string& name : scored_) index.add(name);

  std::vector<RowLabels> rows(lines_.size());
  for (const std::size_t column : flags) read_flags(column, index, rows);
  if (!lists.empty()) read_lists(lists, index, rows);
  return rows;
}

std::vector<std::size_t> LabelReader::find_flag_columns() {
  const Layout& layout = file_.layout();
  std::vector<std::size_t> flags;
  LabelNames flag_names;
  std::vector<std::string> others;
  for (std::size_t i = 0; i < columns_.size() && !layout.is_asrs; ++i) {
    const std::string& name = file_.columns()[i];
    if (name.empty() || layout.id == i || contains(layout.text, i)) continue;
    if (!holds_flags(i)) {
      others.push_back(name);
    } else if (flag_names.add(name) == flags.size()) {
      flags.push_back(i);
    } else {
      throw InputError(Location{file_.table().where().file}, "two columns are named \"{}\"; rename one", name);
    }
  }
  if (!flags.empty() && !others.empty()) file_.table().notes().remark("not labels: " + quoted_list(others));
  return flags;
}

bool LabelReader::holds_flags(std::size_t column) const {
  const LabelColumn& cells = columns_[column];
  const std::string& name = file_.columns()[column];
  if (name_key(name) == kLabelsColumn) return false;
  if (const std::optional<std::size_t> misfit = cells.first_misfit()) {
    // On its own, a column of small numbers may be a list of label ids.
    if (file_.layout().labels.size() == 1 || cells.flags() <= cells.misfits()) return false;
    throw InputError(Location{file_.table().where().file, *misfit},
                     "\"{}\" is neither 0 nor 1 here, as it is in most rows; correct the cell, or name only the label "
                     "columns with --labels",
                     name);
  }
  if (cells.mixes_zero_and_minus_one()) {
    throw InputError(Location{file_.table().where().file},
                     "\"{}\" holds both 0 and -1; write 0 for no and nothing for "
                     "unknown, or name the label columns with --labels",
                     name);
  }
  return cells.flags() > 0;
}

void LabelReader::read_flags(std::size_t column, LabelIndex& index, std::vector<RowLabels>& rows) const {
  const LabelColumn& cells = columns_[column];
  const std::uint32_t label = index.add_column(file_.columns()[column]);
  const auto says_no = [](const Value& value) { return value.flag == Truth::no; };
  if (cells.flags() < rows.size() && std::ranges::none_of(cells.values(), says_no)) {
    file_.table().notes().remark(
        fmt::format("\"{}\" never says no: a blank is read as unknown, so write 0 for no", file_.columns()[column]));
  }
  for (std::size_t row = 0; row < rows.size(); ++row) {
    rows[row].marks.push_back({label, cells.values()[cells.value_at(row)].flag.value_or(Truth::unknown)});
  }
}

void LabelReader::read_lists(const std::vector<std::size_t>& columns, LabelIndex& index, std::vector<RowLabels>& rows) {
  // Where the file lacks a column that was asked for, its other lists do not speak for that one's labels.
  const bool has_all = std::ranges::none_of(
      options_.labels, [&](const std::string& name) { return find_columns(file_.columns(), name).empty(); });
  const bool is_alone = has_all && columns.size() == 1;
  std::size_t plain_columns = 0;
  for (const std::size_t column : columns) {
    const std::string& name = file_.columns()[column];
    const bool is_asrs = file_.layout().is_asrs && name_key(name) != kLabelsColumn;
    const std::string field = is_asrs ? asrs::field_of_column(name) : name;
    const std::string home = name_key(field);
    const std::vector<List> lists =
        is_asrs ? parse_asrs_lists(column, field, index) : parse_lists(column, is_alone, index);
    plain_columns += is_asrs ? 0 : 1;
    for (const List& list : lists) {
      for (const Mark& mark : list.marks) {
        if (is_asrs || !is_alone) index.add_home(mark.label, home);
      }
    }
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const List& list = lists[columns_[column].value_at(row)];
      rows[row].marks.insert(rows[row].marks.end(), list.marks.begin(), list.marks.end());
      if (list.is_coded) rows[row].scope.columns.push_back(home);
      if (!list.note.empty()) file_.table().notes().count(list.note, lines_[row]);
    }
  }
  for (RowLabels& row : rows) {
    if (has_all && plain_columns == columns.size() && row.scope.columns.size() == columns.size())
      row.scope = {.any = true};
  }
}

std::vector<LabelReader::List> LabelReader::parse_asrs_lists(std::size_t column, const std::string& field,
                                                             LabelIndex& index) const {
  std::vector<List> lists;
  for (const Value& value : columns_[column].values()) {
    const asrs::Labels labels = asrs::parse_labels(value.text, field);
    List& list = lists.emplace_back(List{.is_coded = !value.text.empty()});
    for (const std::string& name : labels.names) list.marks.push_back({index.add(name), Truth::yes});
    if (!list.is_coded) list.note = fmt::format("{} is blank, so its labels are unknown", field);
    if (labels.has_free_text)
      list.note = fmt::format("{} has an \"Other ...\" value, which is free text and no label", field);
  }
  return lists;
}

std::vector<LabelReader::List> LabelReader::parse_lists(std::size_t column, bool is_alone, LabelIndex& index) {
  const std::string& name = file_.columns()[column];
  std::string separator = scored_.empty() ? options_.label_separator : ";";
  if (separator.empty()) {
    separator = columns_[column].separator();
    if (separator == ",") {
      file_.table().notes().remark(
          fmt::format("\"{}\" was split at commas; if they are part of the names, give --label-separator \";\"", name));
    } else if (columns_[column].has_text(",")) {
      file_.table().notes().remark(
          fmt::format("commas in \"{}\" were kept as parts of names, since it also has another separator", name));
    }
  }
  std::vector<List> lists;
  for (const Value& value : columns_[column].values()) {
    // A table has no other way to write an empty list. But one of several lists is left blank when nobody coded it.
    const bool is_empty_list = value.text.empty() && value.kind == Cell::Kind::text && is_alone;
    const bool is_missing = value.flag == Truth::unknown && !is_empty_list;
    List& list = lists.emplace_back(List{.is_coded = !is_missing && !value.text.starts_with('{')});
    if (is_empty_list && scored_.empty()) list.note = fmt::format("\"{}\" is blank, which means no labels", name);
    if (is_missing) {
      list.note = fmt::format("\"{}\" is missing, so its labels are unknown", name);
      continue;
    }
    const Location where{file_.table().where().file, value.first_line};
    for (const auto& [label, truth] : parse_cell(value, separator, where)) {
      if (!trimmed(label).empty()) list.marks.push_back({index.add(label), truth});
    }
  }
  return lists;
}

}  // namespace interlock
