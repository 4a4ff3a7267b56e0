#include "cli/rules_input.h"

#include "cli/console.h"
#include "data/reports/label_names.h"
#include "logic/syntax/scanner.h"

namespace interlock::cli {

Rules load_rules(const Path& path, const Path& names) {
  Rules rules = read_rules(path);
  if (rules.empty()) console_progress().note(fmt::format("{}: holds no rule", path.string()));
  return rename_labels(std::move(rules), read_label_names(names));
}

Reports load_reports(const std::vector<Path>& files, const ReadOptions& options, Needs needs) {
  Reports reports = read_reports(files, options, needs);
  std::ranges::for_each(reports.notes, console_progress().note);
  return reports;
}

void note_absent_labels(const Rules& rules, const Reports& reports, const std::vector<std::string>& confirmed,
                        const LabelNames& vocabulary) {
  LabelNames names = reports.names;
  for (const std::string& label : confirmed) names.add(label);
  const LabelNames absent(absent_labels(rules, names, vocabulary));
  const std::vector<std::size_t> unknown = count_by_label(reports.labels_as(absent), Truth::unknown);
  for (std::size_t i = 0; i < absent.size(); ++i) {
    console_progress().note(
        fmt::format("{} is in the rules but never in the data: absent from {} reports, unknown in {}", quote(absent[i]),
                    reports.size() - unknown[i], unknown[i]));
  }
}

}  // namespace interlock::cli
