#include "text/recipes/lesson.h"

#include <algorithm>
#include <array>

#include "logic/asp/merge.h"
#include "logic/rules/augment.h"
#include "stats/split.h"
#include "text/report_hash.h"

namespace interlock {
namespace {

// As in a spreadsheet that is marked 1 or left blank. The model would always say yes, and score perfectly.
void require_negatives(const Reports& reports) {
  const std::vector<std::size_t> positives = count_by_label(reports.labels, Truth::yes);
  const std::vector<std::size_t> negatives = count_by_label(reports.labels, Truth::no);
  for (std::size_t label = 0; label < reports.names.size(); ++label) {
    if (negatives[label] > 0 || positives[label] == 0 || positives[label] == reports.size()) continue;
    throw InputError(
        "the label \"{}\" is yes in {} reports, unknown in {} and never no, so it cannot be learned; "
        "a blank cell means unknown, so write 0 for no",
        reports.names[label], positives[label], reports.size() - positives[label]);
  }
}

bool has_positive(const LabelMatrix& labels) { return std::ranges::count(labels.values(), Truth::yes) > 0; }

}  // namespace

Lesson prepare_lesson(const Reports& reports, const Rules& expert, const TrainOptions& options,
                      const Progress& progress) {
  require_labels(expert, reports.names);
  require_negatives(reports);

  Lesson lesson;
  std::vector<std::uint64_t> hashes(reports.size());
  std::ranges::transform(reports.texts, hashes.begin(), report_hash);
  lesson.cross_validates = options.uses_ngrams() && !options.follows_paper();
  const double validation = lesson.cross_validates ? 0 : options.validation;
  const std::array shares{1 - validation - options.holdout, validation, options.holdout};
  const auto parts = stratified_split(reports.labels, hashes, shares, options.seed);
  lesson.examples = lesson.training_rows = parts[0];
  lesson.validation_rows = parts[lesson.cross_validates ? 0 : 1];
  lesson.holdout_rows = parts[2];
  lesson.targets = reports.labels.select(lesson.training_rows);
  if (!has_positive(lesson.targets) || !has_positive(reports.labels.select(lesson.validation_rows))) {
    throw InputError("{} reports are too few: training and validation each need labelled reports with different texts",
                     reports.size());
  }

  lesson.rules =
      options.mine ? merge_rules(expert, mine_rules(reports.names, lesson.targets, options.mining), progress) : expert;
  if (options.augment.value_or(true)) {
    const Augmented extra = augment(lesson.rules, reports.names, lesson.targets);
    for (std::size_t i = 0; i < extra.sources.size(); ++i) {
      lesson.examples.push_back(lesson.training_rows[extra.sources[i]]);
      lesson.targets.append(extra.labels.row(i));
    }
  }
  return lesson;
}

}  // namespace interlock
