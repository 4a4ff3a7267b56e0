#pragma once

#include "logic/rules/decoder.h"

namespace interlock::python {

// For a Decoder: breaking a soft rule costs its weight times `soft_cost`, which is 0 to ignore it or infinite to hold
// it.
std::vector<double> rule_costs(const Rules& rules, double soft_cost);

// The likeliest labels under the rules. Both are [reports, labels].
LabelMatrix decode_logits(const Decoder& decoder, const Matrix<double>& logits);

// Throws an InputError for a NaN.
void require_numbers(const Matrix<double>& logits);

}  // namespace interlock::python
