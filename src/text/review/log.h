#pragma once

#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "base/labels.h"
#include "text/review/database.h"

namespace interlock {

// A report's place in the queue.
struct Triage {
  bool is_random = false;  // Drawn without regard to the model's answer.
  double doubt = 0;        // The number of labels that the model expects to have wrong.
  std::int64_t broken_rules = 0;
  double priority = 0;  // The highest comes first, among the random reports and among the others.

  const char* sample() const { return is_random ? "random" : "doubtful"; }
};

struct LoggedReport {
  std::int64_t number = 0;  // Given by the log.
  std::string id;
  std::string text;
  std::string source;  // The name of its file.
  Triage triage;
};

struct ReviewDecision {
  std::int64_t number = 0;  // Given by the log, as is the time.
  std::int64_t report = 0;
  std::optional<std::vector<std::string>> labels;  // Nothing withdraws the last decision, so the report waits again.
  std::vector<std::string> suggested;              // By the model, at the time.
  std::string reviewed_by;
  std::string reviewed_at;  // ISO 8601, in UTC.
};

struct ReviewedReport {
  LoggedReport report;
  ReviewDecision decision;
};

struct ReviewCounts {
  struct Sample {
    std::int64_t reports = 0;
    std::int64_t reviewed = 0;
    std::int64_t corrected = 0;  // Of the reviewed, those whose labels are not the suggested ones.
  };
  Sample random;
  Sample doubtful;
};

// Reports to review, and what people decided about them, in one SQLite file. Decisions are only ever added, and each
// is on the disk before its call returns. Threads and processes may share a log.
class ReviewLog {
 public:
  // An existing log.
  explicit ReviewLog(const Path& path);
  // Creates the log if need be. Throws an InputError if it has other labels: a decision denies the labels that it
  // leaves out, which is true only of those that were on offer.
  ReviewLog(const Path& path, const LabelNames& labels);

  // Returns how many were new. One with the id and text of a known report stays in its sample, with the new doubt.
  std::size_t add(std::span<const LoggedReport> reports);

  // `after` is the number of the report's last decision as the reviewer saw it, or 0. If there is a later one, nothing
  // is recorded or returned. Throws an InputError for an unknown report or a reviewer without a usable name.
  std::optional<ReviewDecision> record(const ReviewDecision& decision, std::int64_t after);

  // Those that were on offer.
  LabelNames labels() const;
  std::optional<LoggedReport> find(std::int64_t report) const;
  // Oldest first.
  std::vector<ReviewDecision> history(std::int64_t report) const;
  // The first reports of one sample that have no decision.
  std::vector<LoggedReport> waiting(std::string_view sample, std::size_t limit) const;
  // Each with the decision that stands, latest first.
  std::vector<ReviewedReport> reviewed(std::optional<std::size_t> limit = std::nullopt) const;
  ReviewCounts counts() const;

 private:
  mutable std::mutex mutex_;
  Database database_;
};

}  // namespace interlock
