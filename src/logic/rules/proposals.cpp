#include "logic/rules/proposals.h"

#include <ranges>
#include <set>

#include "base/wilson.h"
#include "logic/rules/report_sets.h"

namespace interlock {
namespace {

constexpr std::size_t kMost = 50;

// first & second -> conclusion. With the same premise twice, it is first -> !conclusion.
struct Candidate {
  double bound = 0;
  std::size_t first = 0, second = 0, conclusion = 0;
  std::size_t active = 0, right = 0;

  auto operator<=>(const Candidate&) const = default;
};

void consider(std::set<Candidate>& best, const Candidate& candidate) {
  best.insert(candidate);
  if (best.size() > kMost) best.erase(best.begin());
}

double bound_of(std::size_t right, std::size_t active) {
  return wilson(ratio(right, active), static_cast<double>(active)).low;
}

Proposal to_proposal(const Candidate& found, const ReportSets& sets, const LabelNames& names,
                     const LabelMatrix& labels) {
  using enum Formula::Kind;
  const std::size_t first = sets.frequent[found.first];
  const std::size_t second = sets.frequent[found.second];
  const std::size_t conclusion = sets.frequent[found.conclusion];
  const auto both = [&](std::size_t a, std::size_t b) {
    return binary(conjunction, interlock::atom(names[a]), interlock::atom(names[b]));
  };
  const Formula formula = first == second
                              ? unary(negation, both(first, conclusion))
                              : interlock::implication(both(first, second), interlock::atom(names[conclusion]));
  Proposal proposal{{formula, std::max(std::floor(found.bound * 1000), 1.0) / 1000, {"proposed"}},
                    found.active,
                    ratio(found.right, found.active),
                    found.bound};
  for (std::size_t row = 0; row < labels.rows(); ++row) {
    if (labels(row, first) == Truth::yes && labels(row, second) == Truth::yes &&
        labels(row, conclusion) == (first == second ? Truth::yes : Truth::no)) {
      proposal.counter_examples.push_back(row);
    }
  }
  return proposal;
}

}  // namespace

std::vector<Proposal> propose_rules(const LabelNames& names, const LabelMatrix& labels, const MiningOptions& options) {
  const std::size_t min_support = std::max(options.min_support, 1);
  const ReportSets sets(labels, min_support);
  const auto& [frequent, yes, known] = sets;
  Matrix<std::size_t> together(frequent.size(), frequent.size());
  Matrix<std::size_t> active = together;  // Reports with the first label, in which the second is known.
  for (std::size_t a = 0; a < frequent.size(); ++a) {
    for (std::size_t b = 0; b < frequent.size(); ++b) {
      together(a, b) = overlap(yes.row(a), yes.row(b));
      active(a, b) = overlap(yes.row(a), known.row(b));
    }
  }

  std::set<Candidate> exclusions, pairs;
  for (std::size_t a = 0; a < frequent.size(); ++a) {
    for (std::size_t b = a + 1; b < frequent.size(); ++b) {
      const double by_chance = ratio(active(a, b) * active(b, a), overlap(known.row(a), known.row(b)));
      if (by_chance >= static_cast<double>(min_support) && static_cast<double>(together(a, b)) <= by_chance / 10) {
        const auto [rarer, other] = active(a, b) < active(b, a) ? std::pair(a, b) : std::pair(b, a);
        const std::size_t cases = active(rarer, other);
        consider(exclusions,
                 {bound_of(cases - together(a, b), cases), rarer, rarer, other, cases, cases - together(a, b)});
      }
      for (std::size_t c = 0; c < frequent.size() && together(a, b) >= min_support; ++c) {
        if (c == a || c == b || std::min(together(a, c), together(b, c)) < min_support) continue;
        const std::size_t right = overlap(yes.row(a), yes.row(b), yes.row(c));
        if (right < min_support) continue;
        const std::size_t cases = overlap(yes.row(a), yes.row(b), known.row(c));
        const double bound = bound_of(right, cases);
        const double alone = std::max(ratio(together(a, c), active(a, c)), ratio(together(b, c), active(b, c)));
        if (bound < options.min_confidence || bound <= alone) continue;
        if (ratio(right, cases) / ratio(together(c, c), overlap(known.row(c))) >= options.min_lift)
          consider(pairs, {bound, a, b, c, cases, right});
      }
    }
  }

  std::vector<Proposal> proposals;
  for (const std::set<Candidate>* kind : {&exclusions, &pairs}) {
    for (const Candidate& found : std::views::reverse(*kind))
      proposals.push_back(to_proposal(found, sets, names, labels));
  }
  return proposals;
}

}  // namespace interlock
