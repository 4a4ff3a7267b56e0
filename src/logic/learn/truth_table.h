#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "logic/learn/sample.h"

namespace interlock {

using TraceBits = std::vector<std::uint64_t>;

// Weights of traces, by label.
struct LabelWeights {
  std::uint64_t accepted = 0;
  std::uint64_t rejected = 0;

  std::uint64_t total() const { return accepted + rejected; }
};

// Evaluates operators on 64 traces at a time. A formula's values are [steps, width] words: a row for each step, with a
// bit for each trace, which is 0 past the trace's end. The first row is thus its verdicts.
// Unequal weights are rounded to whole 255ths of the largest, and at least one.
class TruthTable {
 public:
  using Word = std::uint64_t;

  // Bit i stands for trace `chosen[i]`. The sample must outlive the table.
  TruthTable(const TraceSample& sample, std::vector<std::size_t> chosen);

  const TraceSample& sample() const { return *sample_; }
  const std::vector<std::size_t>& chosen() const { return chosen_; }
  std::size_t width() const { return width_; }
  std::size_t words() const { return present_.size(); }
  const TraceBits& atom_values(std::size_t atom) const { return atoms_[atom]; }
  // Rows of all the traces, and of the accepted ones.
  std::span<const Word> everyone() const { return {present_.data(), width_}; }
  const TraceBits& accepted() const { return accepted_; }

  // For a constant, `last` or a future operator without bounds. `out` is neither operand.
  void apply(Formula::Kind kind, const Word* left, const Word* right, Word* out) const;
  // The same where only the first row is wanted. The others may be overwritten.
  void apply_at_start(Formula::Kind kind, const Word* left, const Word* right, Word* out) const;
  // The verdicts of F and of G around these values.
  void summarise(const Word* values, Word* sometimes, Word* always) const;

  using AtomLookup = std::function<const TraceBits&(const std::string& name)>;
  TraceBits evaluate(const Formula& formula, const AtomLookup& lookup) const;
  TraceBits evaluate(const Formula& formula) const;

  // Of the traces in a row.
  LabelWeights weigh(const Word* row) const;
  const LabelWeights& totals() const { return totals_; }
  // The weight that these verdicts get wrong.
  std::uint64_t errors(const Word* verdicts) const {
    const LabelWeights held = weigh(verdicts);
    return totals_.accepted - held.accepted + held.rejected;
  }
  // The most weight that is within this share of the whole.
  std::uint64_t allowance(double share) const;

 private:
  const TraceSample* sample_;
  std::vector<std::size_t> chosen_;
  std::size_t width_;
  TraceBits present_;  // The values of `true`.
  std::vector<TraceBits> atoms_;
  TraceBits accepted_;
  TraceBits planes_;  // [bits of a weight, width].
  LabelWeights totals_;
};

// A table of all the traces. Throws an InputError if it would leave no room to search in `max_bytes`.
TruthTable whole_table(const TraceSample& sample, std::size_t max_bytes);

inline bool bit_at(const std::uint64_t* row, std::size_t i) { return (row[i / 64] >> (i % 64)) % 2 != 0; }

// Never 0.
inline std::uint64_t fingerprint(const std::uint64_t* words, std::size_t count) {
  std::uint64_t sum = 0;
  std::uint64_t salt = 0;
  for (std::size_t i = 0; i < count; ++i) {
    salt += 0x9e3779b97f4a7c15;
    const auto product = static_cast<__uint128_t>(words[i] ^ salt) * 0xd6e8feb86659fd93;
    const auto mixed = static_cast<std::uint64_t>(product >> 64) ^ static_cast<std::uint64_t>(product);
    sum += (mixed ^ (mixed >> 29)) * (salt | 1);
  }
  return sum | 1;
}

}  // namespace interlock
