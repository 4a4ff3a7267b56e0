#pragma once

#include "base/labels.h"
#include "base/progress.h"
#include "text/recipes/options.h"

// How a scorer does on the validation reports, before any decision is tuned.
namespace interlock {

// The micro-F1 that epochs are compared by.
double validation_f1(const Matrix<float>& logits, const LabelMatrix& truth, const TrainOptions& options);

// How much higher the micro-F1 of `after` is, under the one threshold that is best for `before`.
double f1_change(const Matrix<float>& before, const Matrix<float>& after, const LabelMatrix& truth);

// Throws a Failure if the scorer ignores its input, and warns if it is no better than chance.
void require_learning(const Matrix<float>& logits, const LabelMatrix& truth, const TrainOptions& options,
                      const Progress& progress);

}  // namespace interlock
