#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/duration.h"

namespace interlock {

// A place in a text. Both count from 1, columns in code points; 0 for what was not read from text.
struct Position {
  std::size_t line = 0;
  std::size_t column = 0;
};

// Steps from now, both ends included: F[2..5] looks at four steps.
struct Bounds {
  std::uint64_t first = 0;
  std::uint64_t last = 0;
  bool timed = false;    // They are microseconds, not steps.
  bool running = false;  // In an obligation: they count from the present, and not from the next step.

  bool operator==(const Bounds&) const = default;
};

struct Comparison;

// A Boolean or LTLf formula over named atoms. A conjunction or disjunction holds its whole chain of two or more
// operands, so a long chain is no deeper than a short one.
struct Formula {
  enum class Kind {
    falsity,
    truth,
    atom,
    negation,
    conjunction,
    disjunction,
    implication,
    equivalence,
    last,          // There is no next step.
    next,          // X: there is a next step, and the operand holds there.
    weak_next,     // WX: if there is a next step, the operand holds there.
    eventually,    // F
    always,        // G
    until,         // U
    release,       // R
    weak_until,    // W
    previously,    // Y: there is a step before, and the operand held there.
    once,          // O
    historically,  // H
    since,         // S: the right operand held at some step so far, and the left at every step after that.
  };

  Kind kind = Kind::truth;
  std::vector<Formula> operands;
  std::string name;  // Of an atom.
  Position position;
  std::optional<Bounds>
      bounds;  // Of F, which needs one of those steps to exist, or of G, which does not; or of O, H or S.
  std::shared_ptr<const Comparison> comparison;  // Of an atom that compares readings.
  bool is_spelt_out = false;                     // An atom whose name is a formula, and takes no quotes.

  // Compares structure and names, not positions.
  bool operator==(const Formula& other) const;
};

inline bool is_past(Formula::Kind kind) { return kind >= Formula::Kind::previously; }
inline bool is_future(Formula::Kind kind) { return kind >= Formula::Kind::last && !is_past(kind); }

Formula atom(std::string name);
Formula implication(Formula premise, Formula conclusion);
Formula unary(Formula::Kind kind, Formula operand);
Formula binary(Formula::Kind kind, Formula left, Formula right);
// A conjunction or a disjunction of any number of operands: of one, that one, and of none, a constant.
Formula chain(Formula::Kind kind, std::vector<Formula> operands);

// The number of nodes in the tree.
std::size_t size_of(const Formula& formula);

// Whether any node is of such a kind.
bool has_operator(const Formula& formula, bool (*is_kind)(Formula::Kind));

// Every occurrence of an atom, from left to right.
void for_each_atom(const Formula& formula, const std::function<void(const Formula&)>& visit);

}  // namespace interlock
