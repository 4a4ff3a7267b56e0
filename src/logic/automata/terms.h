#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "logic/syntax/formula.h"

namespace interlock {

// A formula cut down to eight kinds of term and negation, with each distinct subformula stored once.
class Terms {
 public:
  // Twice a term's number, plus one for its negation.
  using Literal = std::uint32_t;
  static constexpr Literal kTrue = 0;
  static constexpr Literal kFalse = 1;

  enum class Kind : std::uint8_t { truth, atom, conjunction, equivalence, next, until, within, timed };

  struct Term {
    Kind kind = Kind::truth;
    std::uint32_t number = 0;  // Of an atom, its place in `atoms()`. `within` is F[0..number].
    std::vector<Literal> operands;
    std::uint32_t first = 0;  // `timed` is F[first..number], in ticks.

    auto operator<=>(const Term&) const = default;
  };

  // What a term and its parts hold.
  struct Extent {
    bool temporal = false;
    std::uint32_t first_atom = UINT32_MAX;
    std::uint32_t last_atom = 0;
  };

  // Throws an InputError for more atoms and temporal operators than kMaxVariables.
  // The formula has no past operator. `also` are further atoms, and a `tick` above 0 puts the clock's first.
  explicit Terms(const Formula& formula, const std::vector<std::string>& also = {}, Duration tick = {},
                 bool forgiving = false);

  static bool is_negated(Literal literal) { return literal % 2 != 0; }
  static Literal negation(Literal literal) { return literal ^ 1; }
  static Literal positive(Literal literal) { return literal & ~Literal{1}; }

  Literal root() const { return root_; }
  const Term& operator[](Literal literal) const { return *terms_[literal / 2]; }
  const Extent& extent(Literal literal) const { return extents_[literal / 2]; }
  std::uint32_t clock_atoms() const { return clock_atoms_; }
  std::size_t size() const { return terms_.size(); }

  // In the order in which the formula first names them.
  const std::vector<std::string>& atoms() const { return atoms_; }
  // The largest bound of any `within` of that operand.
  std::uint32_t longest_wait(Literal operand) const { return longest_waits_.at(operand); }

 private:
  Literal read(const Formula& formula);
  Literal add(Term term);
  Literal all(const std::vector<Literal>& operands);
  Literal equivalence(Literal a, Literal b);
  Literal next(Literal operand);
  Literal until(Literal a, Literal b);
  Literal eventually(Literal operand, const std::optional<Bounds>& bounds);

  Duration tick_;
  std::uint32_t clock_atoms_;
  std::map<Term, Literal> literals_;
  std::vector<const Term*> terms_;
  std::vector<Extent> extents_;
  std::vector<std::string> atoms_;
  std::unordered_map<std::string, Literal> atom_literals_;
  std::unordered_map<Literal, std::uint32_t> longest_waits_;
  std::size_t variables_ = 0;
  Literal root_;
};

}  // namespace interlock
