#include "data/reports/reports.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/hash.h"
#include "base/names.h"
#include "data/reports/asrs.h"
#include "data/reports/columns.h"
#include "data/reports/date_column.h"
#include "data/reports/label_reader.h"

namespace interlock {
namespace {

// For a label that was seen in no list column, its name tells which of an export's columns could hold it.
std::vector<std::string> homes_by_name(std::string_view label) { return {name_key(asrs::field_of_label(label))}; }

// Gathers the rows of several files into reports.
class Gatherer {
 public:
  Gatherer(const ReadOptions& options, Needs needs)
      : options_(options), needs_(needs), index_(read_label_names(options.names)) {}

  void read(ReportFile& file) {
    LabelReader reader(file, options_);
    Notes& notes = file.table().notes();
    std::vector<Row> rows;
    DateColumn dates;

    while (file.next()) {
      if (needs_.text && file.text().empty()) {
        notes.count("skipped for having no text", file.table().where().line);
        continue;
      }
      reader.add_row();
      rows.push_back({.report = place(file)});
      if (needs_.dates) dates.add(file, rows.back().report);
    }
    if (needs_.dates) {
      reports_.months.resize(reports_.size());
      dates.finish(file, reports_.months);
    }

    std::optional<std::vector<RowLabels>> labels = reader.finish(index_);
    check_label_columns(file, labels.has_value());
    for (std::size_t i = 0; labels && i < rows.size(); ++i) {
      rows[i].labels = std::move((*labels)[i]);
      rows_.push_back(std::move(rows[i]));
    }
    for (std::string& line : notes.lines(file.table().where().file)) reports_.notes.push_back(std::move(line));
  }

  Reports finish(const std::vector<Path>& files) && {
    for (const auto& [name, suggestion] : unfound_labels_) {
      if (!found_labels_.contains(name)) {
        throw InputError(Location{files.front()}, "no column is named \"{}\"{}", name, suggestion);
      }
    }
    if (reports_.size() == 0 && (needs_.text || needs_.labels)) {
      throw InputError(Location{files.front()}, "there is no report{}", needs_.text ? " with text" : "");
    }
    fill_labels();
    reports_.text_columns = options_.text;
    return std::move(reports_);
  }

 private:
  struct Row {
    std::size_t report = 0;
    RowLabels labels;
  };

  // The report that the current row is, or repeats. An ACN is unique everywhere; another id only together with its
  // text.
  std::size_t place(const ReportFile& file) {
    std::string text = file.text();
    std::string id = file.id();
    if (std::exchange(reports_.are_features, file.layout().has_features) != file.layout().has_features && needs_.text &&
        reports_.size() > 0) {
      throw InputError(Location{file.table().where().file}, "ARFF features and narratives cannot be read together");
    }
    std::vector<std::string> keys;
    const bool has_acn =
        file.layout().is_asrs && file.has_id() && (options_.id.empty() || ends_with_name(options_.id, asrs::kId));
    if (has_acn) keys.push_back("ACN " + id);
    if (!text.empty()) keys.push_back(fmt::format("{} {}", hash64(text), id));

    // A report that is listed under two aircraft belongs to both.
    std::vector<std::string> kept;
    for (const std::vector<std::size_t>& found : file.layout().kept) {
      kept.emplace_back(found.empty() ? "" : trimmed(file.table().row()[found.front()].text));
      for (std::string& key : keys) key += '\n' + name_key(kept.back());
    }

    std::size_t report = reports_.size();
    for (const std::string& key : keys) {
      if (const auto found = places_.find(key); found != places_.end()) report = std::min(report, found->second);
    }
    for (std::string& key : keys) places_.try_emplace(std::move(key), report);

    Table& table = file.table();
    if (report < reports_.size()) {
      table.notes().count("merged with an earlier copy of the same report", table.where().line);
      std::string& first = reports_.texts[report];
      if (text.size() > first.size() || (text.size() == first.size() && text < first)) first = std::move(text);
      return report;
    }
    if (!ids_.insert(id).second)
      table.notes().count("kept as another report, though its id is not new", table.where().line);
    reports_.ids.push_back(std::move(id));
    reports_.texts.push_back(std::move(text));
    if (!kept.empty()) reports_.kept.push_back(std::move(kept));
    return report;
  }

  // A column that --labels names may be missing from some of the files, but not from all.
  void check_label_columns(const ReportFile& file, bool has_labels) {
    for (const std::string& name : options_.labels) {
      if (!find_columns(file.columns(), name).empty()) {
        found_labels_.insert(name);
      } else {
        unfound_labels_.emplace_back(name, suggest_column(file.columns(), name));
        file.table().notes().remark(fmt::format("there is no column \"{}\", so its labels are unknown", name));
      }
    }
    if (needs_.truth && options_.labels.empty() && !file.layout().scores.empty()) {
      throw InputError(Location{file.table().where().file},
                       "these labels are a model's answers, beside its scores; name the true labels' columns with "
                       "--labels, or give --labels labels if the answers have been checked");
    }
    if (has_labels || !options_.labels.empty()) return;
    const std::string advice =
        "there are no labels; name their columns with --labels, or give a SIAM text file's matrix after it" +
        suggest_column(file.columns(), kLabelsColumn);
    if (needs_.labels) throw InputError(Location{file.table().where().file}, "{}", advice);
    if (!needs_.text) file.table().notes().remark(advice);
  }

  void fill_labels() {
    const std::vector<LabelIndex::Label>& labels = index_.labels();
    std::vector<std::pair<std::string, std::size_t>> sorted(labels.size());
    for (std::size_t i = 0; i < labels.size(); ++i) sorted[i] = {name_key(labels[i].name), i};
    std::ranges::sort(sorted);
    std::vector<std::size_t> columns(labels.size());
    std::vector<std::vector<std::string>> homes;
    for (const auto& [key, i] : sorted) {
      columns[i] = reports_.names.add(labels[i].name);
      homes.push_back(labels[i].homes.empty() ? homes_by_name(labels[i].name) : labels[i].homes);
    }

    reports_.labels = LabelMatrix(reports_.size(), labels.size(), Truth::unknown);
    reports_.scopes.resize(reports_.size());
    std::unordered_set<std::size_t> disputed;
    std::vector<Truth> truths(labels.size());
    for (const Row& row : rows_) {
      const auto& [marks, scope] = row.labels;
      for (std::size_t i = 0; i < truths.size(); ++i) {
        truths[i] = labels[sorted[i].second].is_listed && scope.covers(homes[i]) ? Truth::no : Truth::unknown;
      }
      // Where several columns name one label, yes beats unknown, which beats no.
      for (const Truth truth : {Truth::no, Truth::unknown, Truth::yes}) {
        for (const Mark& mark : marks) {
          if (mark.truth == truth) truths[columns[mark.label]] = truth;
        }
      }
      if (!merge(truths, reports_.labels.row(row.report))) disputed.insert(row.report);
      LabelScope& merged = reports_.scopes[row.report];
      merged.any = merged.any || scope.any;
      merged.columns.insert(merged.columns.end(), scope.columns.begin(), scope.columns.end());
    }
    if (!disputed.empty()) {
      reports_.notes.push_back(
          fmt::format("reports whose copies disagree, and which got the labels of all: {} (such as id {})",
                      disputed.size(), reports_.ids[*std::ranges::min_element(disputed)]));
    }
  }

  // Adds what one copy of a report says to what the others said. False if they disagree.
  static bool merge(std::span<const Truth> copy, std::span<Truth> report) {
    bool agree = true;
    for (std::size_t i = 0; i < copy.size(); ++i) {
      if (copy[i] == Truth::unknown || copy[i] == report[i]) continue;
      agree = agree && report[i] == Truth::unknown;
      report[i] = report[i] == Truth::unknown ? copy[i] : Truth::yes;
    }
    return agree;
  }

  const ReadOptions& options_;
  Needs needs_;
  LabelIndex index_;
  Reports reports_;
  std::vector<Row> rows_;
  std::unordered_map<std::string, std::size_t> places_;
  std::unordered_set<std::string> ids_;
  std::unordered_set<std::string> found_labels_;
  std::vector<std::pair<std::string, std::string>> unfound_labels_;
};

}  // namespace

bool LabelScope::covers(const std::vector<std::string>& homes) const {
  return any || std::ranges::find_first_of(homes, columns) != homes.end();
}

LabelMatrix Reports::labels_as(const LabelNames& wanted) const {
  LabelMatrix aligned = align(labels, names, wanted, Truth::no);
  for (std::size_t column = 0; column < wanted.size(); ++column) {
    if (names.find(wanted[column])) continue;
    const std::vector<std::string> homes = homes_by_name(wanted[column]);
    for (std::size_t row = 0; row < scopes.size(); ++row) {
      if (!scopes[row].covers(homes)) aligned(row, column) = Truth::unknown;
    }
  }
  return aligned;
}

Reports read_reports(const std::vector<Path>& files, const ReadOptions& options, Needs needs) {
  Gatherer gatherer(options, needs);
  ReportFiles sources(files, options, needs);
  while (std::optional<ReportFile> file = sources.next()) gatherer.read(*file);
  return std::move(gatherer).finish(files);
}

}  // namespace interlock
