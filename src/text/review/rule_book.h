#pragma once

#include "logic/rules/decoder.h"

namespace interlock {

// Holds one report's labels to a model's rules. Threads may share it.
class RuleBook {
 public:
  struct Verdict {
    Rules broken;                // Hard and soft.
    std::vector<Truth> nearest;  // The fewest changes away that the hard rules and the program allow.
    bool is_allowed = true;      // So `nearest` is the labels themselves.
  };

  RuleBook(Rules rules, LabelNames names, UserProgram program = {});

  const LabelNames& names() const { return names_; }

  // Throws an InputError for a name that is no label.
  std::vector<Truth> row_of(std::span<const std::string> names) const;
  std::vector<std::string> names_in(std::span<const Truth> labels) const;

  Rules broken_by(std::span<const Truth> labels) const;
  // `nearest` changes a label that is named in `keep` only if nothing else will do.
  Verdict judge(std::span<const Truth> labels, std::span<const std::string> keep = {}) const;
  // Throws an InputError that names a hard rule which the labels break.
  void require_allowed(std::span<const Truth> labels) const;

 private:
  Rules rules_;
  LabelNames names_;
  std::vector<Circuit> circuits_;
  Decoder decoder_;
};

}  // namespace interlock
