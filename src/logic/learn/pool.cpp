#include "logic/learn/pool.h"

#include <algorithm>

#include "logic/learn/operators.h"

namespace interlock {

std::uint32_t FormulaPool::add(const PoolTerm& term) {
  constexpr std::size_t kBlockWords = 8192;
  const std::size_t words = table_->words();
  if (blocks_.empty() || blocks_.back().size() + words > blocks_.back().capacity())
    blocks_.emplace_back().reserve(std::max<std::size_t>(kBlockWords / words, 1) * words);
  TraceBits& block = blocks_.back();
  block.resize(block.size() + words);
  std::uint64_t* values = &block[block.size() - words];
  evaluate(term, values);

  Member member{term, 1, is_future(term.kind), values};
  for (const std::uint32_t operand : {term.left, term.right}) {
    if (term.kind == Formula::Kind::atom || operand == PoolTerm::kNone) continue;
    member.size += members_[operand].size;
    member.is_temporal = member.is_temporal || members_[operand].is_temporal;
  }
  members_.push_back(member);
  return count() - 1;
}

void FormulaPool::evaluate(const PoolTerm& term, std::uint64_t* out) const {
  if (term.kind == Formula::Kind::atom) {
    std::ranges::copy(table_->atom_values(term.left), out);
  } else {
    table_->apply(term.kind, values(term.left), values(term.right), out);
  }
}

Formula FormulaPool::formula(const PoolTerm& term) const {
  if (term.kind == Formula::Kind::atom) return atom(table_->sample().atoms[term.left]);
  if (term.left == PoolTerm::kNone) return {.kind = term.kind};
  if (term.right == PoolTerm::kNone) return unary(term.kind, formula(term.left));
  return joined(term.kind, formula(term.left), formula(term.right));
}

}  // namespace interlock
