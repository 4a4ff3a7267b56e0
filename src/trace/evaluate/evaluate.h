#pragma once

#include <optional>

#include "base/json.h"
#include "stats/intervals.h"
#include "stats/reliability.h"
#include "trace/data/sequence_options.h"
#include "trace/model.h"

namespace interlock {

struct Accuracy {
  Estimate estimate;
  double random = 0;    // What guessing uniformly would score.
  double majority = 0;  // And what the best constant answer for each variable or predicate would.
};

struct TraceEvaluation {
  struct Answer {
    std::string id;
    double probability = 0;  // Of acceptance.
    Verdict verdict{};
    std::optional<std::size_t> violated_at;  // The step from which a violation is likelier than not.
    std::int32_t accepted = kUnknown;        // In truth.
  };

  Stages<std::optional<Accuracy>> accuracy;  // Nothing for a stage that no annotation settles.
  std::size_t violations = 0;
  std::size_t missed_violations = 0;
  std::size_t compliant = 0;
  std::size_t false_alarms = 0;
  Reliability of_sequences;
  Reliability of_stimuli;  // Of the likeliest value.
  std::vector<Answer> answers;

  // What training could not tell: IC takes each group as one class and accepts the renaming, and CC leaves out the
  // open predicates.
  std::vector<std::vector<std::string>> alike;
  std::vector<std::pair<std::string, std::string>> renamed;  // A class, and what the network calls it.
  std::vector<std::string> open_predicates;

  // What the answers were worked out from.
  Sequences sequences;
  Matrix<double> readings;
  Beliefs beliefs;
};

// `logits` has a row for each file of `complete`.
TraceEvaluation score_sequences(const TraceModel& model, const Sequences& complete, const Matrix<float>& logits,
                                const InferenceOptions& options = {});

TraceEvaluation evaluate(const TraceModel& model, const Path& file, const SequenceOptions& reading = {},
                         const InferenceOptions& options = {}, const Progress& progress = {});

Json evaluation_json(const TraceEvaluation& evaluation);

}  // namespace interlock
