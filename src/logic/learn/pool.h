#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "logic/learn/truth_table.h"

namespace interlock {

// An operator over earlier members of a pool, or an atom.
struct PoolTerm {
  static constexpr std::uint32_t kNone = UINT32_MAX;

  Formula::Kind kind = Formula::Kind::atom;
  std::uint32_t left = kNone;  // Or the atom's index.
  std::uint32_t right = kNone;
};

// Formulas that share their parts, each with its values on a table, which must outlive the pool.
class FormulaPool {
 public:
  explicit FormulaPool(const TruthTable& table) : table_(&table) {}

  // The most that one member costs an enumeration, with its share of the indexes.
  static std::size_t bytes_each(const TruthTable& table) { return table.words() * sizeof(std::uint64_t) + 128; }

  const TruthTable& table() const { return *table_; }
  std::uint32_t count() const { return static_cast<std::uint32_t>(members_.size()); }
  std::size_t size(std::uint32_t member) const { return members_[member].size; }
  bool is_temporal(std::uint32_t member) const { return members_[member].is_temporal; }
  const std::uint64_t* values(std::uint32_t member) const {
    return member == PoolTerm::kNone ? nullptr : members_[member].values;
  }

  std::uint32_t add(const PoolTerm& term);
  void evaluate(const PoolTerm& term, std::uint64_t* out) const;
  Formula formula(const PoolTerm& term) const;
  Formula formula(std::uint32_t member) const { return formula(members_[member].term); }

 private:
  struct Member {
    PoolTerm term;
    std::uint16_t size;
    bool is_temporal;
    const std::uint64_t* values;
  };

  const TruthTable* table_;
  std::vector<Member> members_;
  std::vector<TraceBits> blocks_;  // None grows past its capacity, so values never move.
};

}  // namespace interlock
