#include "logic/learn/cover.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include "logic/learn/fingerprint_set.h"

namespace interlock {
namespace {

using Kind = Formula::Kind;

// A formula for some of the traces.
struct Piece {
  Formula formula;
  std::size_t size;
  std::uint64_t errors;
};

// `part & rest` settles the traces on which the part fails, and `part | rest` those on which it holds.
struct Opening {
  std::uint32_t part;
  Kind kind;
  std::uint64_t errors;  // Among those that it settles.
  double gain;
};

// `G a & G b` is `G(a & b)`, which is smaller.
Formula factored(Kind kind, Formula left, Formula right) {
  const Kind spread = kind == Kind::conjunction ? Kind::always : Kind::eventually;
  const auto shares = [&](const Formula& other) {
    return other.kind == left.kind && (left.kind == spread || left.kind == Kind::next || left.kind == Kind::weak_next);
  };
  for (Formula& other : right.kind == kind ? std::span(right.operands) : std::span(&right, 1)) {
    if (!shares(other)) continue;
    other = unary(left.kind, factored(kind, std::move(left.operands[0]), std::move(other.operands[0])));
    return right;
  }
  return joined(kind, std::move(left), std::move(right));
}

class Coverer {
 public:
  Coverer(const FormulaPool& pool, const OperatorSet& operators, const Shortlist& shortlist)
      : pool_(pool), table_(pool.table()), operators_(operators), shortlist_(shortlist) {
    std::vector<std::uint32_t> members(pool.count());
    std::iota(members.begin(), members.end(), 0);
    std::ranges::stable_sort(members, {}, [&](std::uint32_t member) { return pool.size(member); });
    FingerprintSet seen;
    for (const std::uint32_t member : members) {
      if (seen.insert(fingerprint(pool.values(member), table_.width()))) parts_.push_back(member);
    }
  }

  // A formula of `room` nodes at most that gets no more than `allowance` of the open traces wrong.
  std::optional<Piece> solve(const TraceBits& open, std::uint64_t allowance, std::size_t room,
                             std::size_t openings) const {
    if (shortlist_.should_stop()) return std::nullopt;
    const Survey found = survey(open, allowance, room, openings);
    std::optional<Piece> best = found.finish;
    for (const Opening& opening : found.openings) {
      if (best) room = best->size - 1;
      const std::size_t size = pool_.size(opening.part);
      if (size + 2 > room) continue;
      const TraceBits rest = where(open, pool_.values(opening.part), opening.kind == Kind::conjunction);
      if (auto piece = solve(rest, allowance - opening.errors, room - size - 1, (openings + 3) / 4))
        best = join(opening.kind, {pool_.formula(opening.part), size, opening.errors}, std::move(*piece));
    }
    if (best || !found.openings.empty() || !found.split) return best;
    return divide(open, *found.split, allowance, room);
  }

 private:
  struct Survey {
    std::optional<Piece> finish;    // The smallest part that is enough alone.
    std::vector<Opening> openings;  // Best first.
    std::optional<std::uint32_t> split;
  };

  static TraceBits where(TraceBits traces, const std::uint64_t* verdicts, bool value) {
    for (std::size_t i = 0; i < traces.size(); ++i) traces[i] &= value ? verdicts[i] : ~verdicts[i];
    return traces;
  }

  static Piece join(Kind kind, Piece left, Piece right) {
    Formula formula = factored(kind, std::move(left.formula), std::move(right.formula));
    const std::size_t size = written_size(formula);
    return {std::move(formula), size, left.errors + right.errors};
  }

  Survey survey(const TraceBits& open, std::uint64_t allowance, std::size_t room, std::size_t openings) const {
    Survey found;
    const LabelWeights all = table_.weigh(open.data());
    TraceBits row(open.size());
    double best_split = 0;
    for (const std::uint32_t part : parts_) {
      const std::size_t size = pool_.size(part);
      if (size > room) break;
      for (std::size_t i = 0; i < row.size(); ++i) row[i] = open[i] & pool_.values(part)[i];
      const LabelWeights held = table_.weigh(row.data());
      const LabelWeights failed{all.accepted - held.accepted, all.rejected - held.rejected};
      if (failed.accepted + held.rejected <= allowance) {
        found.finish = {pool_.formula(part), size, failed.accepted + held.rejected};
        break;
      }
      const auto share = [](std::uint64_t some, std::uint64_t of) {
        return static_cast<double>(some) / static_cast<double>(std::max<std::uint64_t>(of, 1));
      };
      // An opening may spend the allowance no faster than it settles traces.
      const auto open_with = [&](Kind kind, std::uint64_t right, std::uint64_t of, std::uint64_t wrong) {
        if (right <= wrong || share(wrong, 1) > share(allowance, 1) * share(right, of) || !operators_.has(kind)) return;
        const double gain = share(right - wrong, of) / share(size + 1, 1);
        if (found.openings.size() == openings && gain <= found.openings.back().gain) return;
        const auto place = std::ranges::upper_bound(found.openings, gain, std::greater(), &Opening::gain);
        found.openings.insert(place, {part, kind, wrong, gain});
        if (found.openings.size() > openings) found.openings.pop_back();
      };
      open_with(Kind::conjunction, failed.rejected, all.rejected, failed.accepted);
      open_with(Kind::disjunction, held.accepted, all.accepted, held.rejected);
      const double split =
          (share(held.accepted, all.accepted) - share(held.rejected, all.rejected)) / share(size + 1, 1);
      if (held.accepted > 0 && failed.rejected > 0 && (!found.split || split > best_split)) {
        best_split = split;
        found.split = part;
      }
    }
    return found;
  }

  // Where no part has a pure side: `(part & inside) | outside`. Both must reject, so the rejected traces stay open.
  std::optional<Piece> divide(const TraceBits& open, std::uint32_t part, std::uint64_t allowance,
                              std::size_t room) const {
    const std::size_t size = pool_.size(part);
    if (size + 4 > room || !operators_.has(Kind::conjunction) || !operators_.has(Kind::disjunction)) return {};
    std::optional<Piece> inside = solve(where(open, pool_.values(part), true), allowance / 2, room - size - 3, 1);
    if (!inside) return {};
    Piece first = join(Kind::conjunction, {pool_.formula(part), size, 0}, std::move(*inside));
    const TraceBits rest = where(open, table_.evaluate(first.formula).data(), false);
    if (rest == open) return {};
    first.errors = table_.weigh(where(open, rest.data(), false).data()).rejected;
    std::optional<Piece> outside = solve(rest, allowance - first.errors, room - first.size - 1, 1);
    if (!outside) return {};
    return join(Kind::disjunction, std::move(first), std::move(*outside));
  }

  const FormulaPool& pool_;
  const TruthTable& table_;
  const OperatorSet& operators_;
  const Shortlist& shortlist_;
  std::vector<std::uint32_t> parts_;  // The smallest member with each row of verdicts, by size.
};

}  // namespace

void cover_traces(const FormulaPool& pool, const OperatorSet& operators, std::size_t openings, Shortlist& shortlist) {
  if (shortlist.should_stop()) return;
  const auto everyone = pool.table().everyone();
  // Factoring may still shrink a cover of the best size.
  const std::size_t room = shortlist.best_size() + (shortlist.has_fit() ? 2 : 0) - 1;
  const Coverer coverer(pool, operators, shortlist);
  if (auto piece = coverer.solve({everyone.begin(), everyone.end()}, shortlist.allowance(), room, openings))
    shortlist.offer(std::move(piece->formula));
}

void add_step_tests(FormulaPool& pool, const OperatorSet& operators, std::size_t steps) {
  if (!operators.has(Kind::next) || !operators.has(Kind::negation)) return;
  for (std::uint32_t atom = 0; atom < pool.table().sample().atoms.size(); ++atom) {
    const std::uint32_t plain = pool.add({Kind::atom, atom});
    for (std::uint32_t test : {plain, pool.add({Kind::negation, plain})}) {
      for (std::size_t step = 1; step < steps; ++step) {
        test = pool.add({Kind::next, test});
        pool.add({Kind::negation, test});
      }
    }
  }
}

}  // namespace interlock
