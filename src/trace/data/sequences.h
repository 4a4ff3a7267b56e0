#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/matrix.h"
#include "logic/filter/batch.h"
#include "monitor/knowledge.h"

namespace interlock {

// An index, a truth value or a state that the data does not give.
inline constexpr std::int32_t kUnknown = -1;

// The paper's four stages, and the annotations that supervise them.
template <class T>
struct Stages {
  T ic{};   // The value of each variable at each step.
  T cc{};   // The truth of each predicate at each step.
  T nsp{};  // The automaton's state after each step.
  T sc{};   // Whether the sequence is accepted.

  void each(auto&& visit) const {
    visit("ic", ic);
    visit("cc", cc);
    visit("nsp", nsp);
    visit("sc", sc);
  }
};

using Levels = Stages<bool>;
inline constexpr Levels kAllLevels{true, true, true, true};

// From a list such as "ic,sc".
Levels parse_levels(std::string_view text);

// Recorded sequences, with a row for each step. Variables, predicates and states are those of a Knowledge.
struct Sequences {
  struct Sequence {
    std::string id;
    Rows rows;
    std::int32_t accepted = kUnknown;
  };

  std::string file;
  std::vector<Sequence> list;
  std::vector<bool> perceived;  // By variable: whether it has stimuli.
  std::vector<Path> files;      // Each stimulus, once.

  std::vector<std::size_t> lines;
  Matrix<std::int32_t> stimuli;   // [rows, variables], into `files`.
  Matrix<std::int32_t> readings;  // [rows, variables]: input that needs no perception.
  Matrix<std::int32_t> values;    // [rows, variables].
  Matrix<std::int32_t> predicates;
  std::vector<std::int32_t> states;

  std::size_t rows() const { return lines.size(); }
  Location where(std::size_t row) const { return {file, lines[row]}; }
};

// Those sequences alone, with only their own files.
Sequences subset(const Sequences& sequences, std::span<const std::size_t> chosen);

// Whether anything is known beyond the input.
bool has_annotations(const Sequences& sequences, const Sequences::Sequence& sequence);
bool has_annotations(const Sequences& sequences);

// With the annotations that follow from those of lower levels. Throws an InputError at one that contradicts them.
Sequences completed(Sequences sequences, const Knowledge& knowledge);

}  // namespace interlock
