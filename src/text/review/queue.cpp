#include "text/review/queue.h"

#include "base/hash.h"
#include "base/random.h"

namespace interlock {
namespace {

constexpr std::size_t kBatchReports = 64;

Triage triage_of(const Predictions& answers, std::size_t row, const RuleBook& rules) {
  const Rules broken = rules.broken_by(answers.labels.row(row));
  const std::int64_t changed = answers.changes.empty() ? 0 : std::ssize(answers.changes[row]);
  Triage triage{.doubt = expected_mistakes(answers.scores.row(row), answers.labels.row(row)),
                .broken_rules = std::ssize(broken) + changed};
  triage.priority = triage.doubt + static_cast<double>(changed);
  for (const Rule& rule : broken) triage.priority += rule.weight.value_or(1);
  return triage;
}

}  // namespace

double expected_mistakes(std::span<const float> scores, std::span<const Truth> labels) {
  double sum = 0;
  for (std::size_t i = 0; i < scores.size(); ++i) sum += labels[i] == Truth::yes ? 1 - scores[i] : scores[i];
  return sum;
}

Intake enqueue(ReviewLog& log, const Reports& reports, const Coder& coder, const RuleBook& rules,
               const IntakeOptions& options) {
  if (reports.are_features) throw InputError(Location{options.source}, "lists of features have no text to review");
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < reports.size(); ++row) {
    if (!reports.texts[row].empty()) rows.push_back(row);
  }
  std::size_t added = 0;
  for (std::size_t first = 0; first < rows.size(); first += kBatchReports) {
    const auto some = std::span(rows).subspan(first, std::min(kBatchReports, rows.size() - first));
    const std::vector<std::string> texts = select(reports.texts, some);
    const Predictions answers = coder.predict(texts);
    std::vector<LoggedReport> batch;
    for (std::size_t i = 0; i < some.size(); ++i) {
      const std::string& id = reports.ids[some[i]];
      Triage triage = triage_of(answers, i, rules);
      if (const double lot = Random(hash64(texts[i], hash64(id))).uniform(); lot < options.random_share) {
        triage.is_random = true;
        triage.priority = -lot;
      }
      batch.push_back({.id = id, .text = texts[i], .source = options.source, .triage = triage});
    }
    added += log.add(batch);
  }
  return {added, rows.size() - added, reports.size() - rows.size()};
}

std::vector<LoggedReport> review_queue(const ReviewLog& log, std::size_t limit) {
  const auto [random, doubtful] = log.counts();
  std::vector<LoggedReport> drawn = log.waiting("random", limit);
  std::vector<LoggedReport> ranked = log.waiting("doubtful", limit);
  std::vector<LoggedReport> queue;
  for (std::int64_t r = 0, d = 0; queue.size() < std::min(limit, drawn.size() + ranked.size());) {
    // The sample that would be the less far along after its next report goes first.
    const bool is_due = (random.reviewed + r + 1) * doubtful.reports < (doubtful.reviewed + d + 1) * random.reports;
    const bool takes_random = d == std::ssize(ranked) || (is_due && r < std::ssize(drawn));
    queue.push_back(std::move(takes_random ? drawn[r++] : ranked[d++]));
  }
  return queue;
}

}  // namespace interlock
