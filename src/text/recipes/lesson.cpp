#include "text/recipes/lesson.h"

#include <algorithm>
#include <array>

#include "logic/asp/merge.h"
#include "logic/rules/augment.h"
#include "stats/split.h"
#include "text/report_hash.h"

namespace interlock {
namespace {

void refuse_hard_rules(const Rules& rules) {
  const auto hard = std::ranges::find_if(rules, &Rule::hard);
  if (hard == rules.end()) return;
  throw InputError(hard->where,
                   "this rule is hard, and training cannot guarantee one; make it soft with a weight: 1.0: {}",
                   to_string(*hard));
}

bool has_positive(const LabelMatrix& labels) { return std::ranges::count(labels.values(), Truth::yes) > 0; }

}  // namespace

Lesson prepare_lesson(const Reports& reports, const Rules& expert, const TrainOptions& options) {
  refuse_hard_rules(expert);
  require_labels(expert, reports.names);

  Lesson lesson;
  std::ranges::transform(reports.texts, std::back_inserter(lesson.hashes), report_hash);
  const std::array shares{1 - options.validation - options.holdout, options.validation, options.holdout};
  const auto parts = stratified_split(reports.labels, lesson.hashes, shares, options.seed);
  lesson.examples = lesson.training_rows = parts[0];
  lesson.validation_rows = parts[1];
  lesson.holdout_rows = parts[2];
  lesson.targets = reports.labels.select(lesson.training_rows);
  if (!has_positive(lesson.targets) || !has_positive(reports.labels.select(lesson.validation_rows))) {
    throw InputError("{} reports are too few: training and validation each need labelled reports with different texts",
                     reports.size());
  }

  lesson.rules = options.mine ? merge_rules(expert, mine_rules(reports.names, lesson.targets, options.mining)) : expert;
  if (options.augment) {
    const Augmented extra = augment(lesson.rules, reports.names, lesson.targets);
    for (std::size_t i = 0; i < extra.sources.size(); ++i) {
      lesson.examples.push_back(lesson.training_rows[extra.sources[i]]);
      lesson.targets.append(extra.labels.row(i));
    }
  }
  return lesson;
}

}  // namespace interlock
