#pragma once

#include "trace/readings.h"
#include "trace/stages.h"

namespace interlock {

// The default recipe's loss: minus the log probability of the annotations, given the readings. An annotation is left
// out where those below it settle it, so fully annotated data needs no logic at all.
//
// Known states cut the sequences into pieces that are independent, and these are the examples. A step whose stimuli are
// all annotated is one on its own, and is kept only for stimuli that no earlier such step had.
class Likelihood {
 public:
  // The knowledge must outlive it. Throws an InputError if annotations contradict each other.
  // `smoothing` is the share of each annotated value's target that is spread over all values.
  Likelihood(const Knowledge& knowledge, const Classes& classes, const Sequences& annotated, double smoothing = 0);

  // The data, less the stimuli that have nothing to teach.
  const Sequences& sequences() const { return sequences_; }
  // The rows of each example.
  const std::vector<Rows>& examples() const { return rows_; }

  // The sum over the examples, whose rows are the batch's parts. Adds the slopes in `readings` to `slopes`, if given.
  double operator()(std::span<const std::size_t> examples, const Batch& batch, Matrix<double> readings,
                    Matrix<double>* slopes = nullptr) const;

  // Spent on predicates and on the filter so far.
  double logic_seconds() const { return logic_seconds_; }

 private:
  // The state before an example, and what is known after it. With neither, the filter has nothing to do.
  struct Ends {
    State start = Automaton::kInitial;
    std::int32_t state = kUnknown;
    std::int32_t accepted = kUnknown;
  };

  void cut(const Sequences::Sequence& sequence, const Sequences& complete);
  bool is_unsure(std::size_t row) const;
  double predicates_loss(std::size_t row, std::span<const double> readings, std::span<double> slopes) const;
  double filter_loss(const Ends& ends, const Matrix<double>& readings, Rows part, Matrix<double>* slopes) const;

  const Knowledge& knowledge_;
  Sequences sequences_;
  double smoothing_;
  Marginals marginals_;
  Filter filter_;
  std::vector<std::size_t> offsets_;
  std::vector<Rows> rows_;
  std::vector<Ends> ends_;
  mutable double logic_seconds_ = 0;
};

}  // namespace interlock
