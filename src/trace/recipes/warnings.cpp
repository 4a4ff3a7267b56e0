#include "trace/recipes/course.h"

namespace interlock {
namespace {

void warn_of_absent_classes(const Course& course, const TraceModel& model) {
  const bool has_values = std::ranges::count(model.supervision.classes, true) > 0;
  for (std::size_t i = 0; has_values && i < model.classes.names.size(); ++i) {
    if (model.supervision.classes[i]) continue;
    course.progress.note(fmt::format(
        "Warning: no training stimulus is annotated as {}, so the model may never report it.", model.classes.names[i]));
  }
}

void warn_of_conflicting_stimuli(const Course& course, const TraceModel& model) {
  std::map<std::uint64_t, std::pair<std::size_t, std::size_t>> first_seen;  // A class and a row.
  const Sequences& training = course.training.sequences;
  for (std::size_t cell = 0; cell < training.stimuli.values().size(); ++cell) {
    const std::size_t row = cell / training.stimuli.columns();
    const std::size_t i = cell % training.stimuli.columns();
    if (training.stimuli(row, i) == kUnknown || training.values(row, i) == kUnknown) continue;
    const std::pair seen{model.classes.of_value[i][training.values(row, i)], row};
    const auto [which, before] =
        first_seen.emplace(course.training.stimuli[training.stimuli(row, i)].hash, seen).first->second;
    if (which == seen.first) continue;
    course.progress.note(
        fmt::format("Warning: {} has as {} a stimulus that, to the network, is the same as the {} of line {}.",
                    to_string(training.where(row)), model.classes.names[seen.first], model.classes.names[which],
                    training.lines[before]));
    break;
  }
}

}  // namespace

void warn_of_weak_points(const Course& course, const TraceTraining& result) {
  warn_of_absent_classes(course, result.model);
  warn_of_conflicting_stimuli(course, result.model);
  const auto& stages = result.validation.accuracy;
  const std::optional<Accuracy>& first = stages.ic    ? stages.ic
                                         : stages.cc  ? stages.cc
                                         : stages.nsp ? stages.nsp
                                                      : stages.sc;
  if (first && first->estimate.low <= first->majority) {
    course.progress.note(
        "Warning: on the validation sequences the model is not clearly better than a constant answer. It needs more "
        "data, more annotations or more epochs.");
  }
}

}  // namespace interlock
