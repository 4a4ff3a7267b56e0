#pragma once

#include "data/reports/coding.h"
#include "text/review/log.h"
#include "text/review/rule_book.h"

namespace interlock {

// The sum of each label's chance of being wrong, if the scores are probabilities.
double expected_mistakes(std::span<const float> scores, std::span<const Truth> labels);

struct Intake {
  std::size_t added = 0;
  std::size_t known = 0;  // In the log already.
  std::size_t without_text = 0;
};

struct IntakeOptions {
  std::string source;
  double random_share = 0.2;
};

// Scores reports and adds them to the log, a few at a time, so that review can begin at once. Any labels that they have
// are ignored. Whether one is in the random sample, and its place there, depend only on a hash of its id and text.
// The priority of any other is its doubt, plus the weight of each rule that its labels break and 1 for each label that
// a rule changed.
Intake enqueue(ReviewLog& log, const Reports& reports, const Coder& coder, const RuleBook& rules,
               const IntakeOptions& options);

// The next reports to review. The two samples are mixed so that the random one is always its share of what is reviewed.
std::vector<LoggedReport> review_queue(const ReviewLog& log, std::size_t limit);

}  // namespace interlock
