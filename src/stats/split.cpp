#include "stats/split.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <tuple>
#include <unordered_map>

#include "base/random.h"

namespace interlock {
namespace {

// Rows that stay together. A stratum is a label, or the absence of any, which comes after the labels.
struct Group {
  std::vector<std::size_t> rows;
  std::vector<std::size_t> strata;  // Once for each row that is in it.
  bool placed = false;
};

// Largest first, since those are the hardest to fit, and otherwise in random order.
std::vector<Group> gather(const LabelMatrix& labels, std::span<const std::uint64_t> keys, Random& random) {
  std::vector<Group> groups;
  std::unordered_map<std::uint64_t, std::size_t> by_key;
  for (std::size_t row = 0; row < labels.rows(); ++row) {
    const auto [entry, is_new] = by_key.try_emplace(keys[row], groups.size());
    if (is_new) groups.emplace_back();
    Group& group = groups[entry->second];
    group.rows.push_back(row);
    const std::size_t before = group.strata.size();
    for (std::size_t label = 0; label < labels.columns(); ++label) {
      if (labels(row, label) == Truth::yes) group.strata.push_back(label);
    }
    if (group.strata.size() == before) group.strata.push_back(labels.columns());
  }
  random.shuffle(groups);
  std::ranges::stable_sort(groups, std::greater{}, [](const Group& group) { return group.rows.size(); });
  return groups;
}

// The parts as they fill.
class Parts {
 public:
  Parts(std::span<const double> shares, std::size_t rows, const std::vector<std::size_t>& stratum_sizes)
      : shares_(shares.begin(), shares.end()),
        total_rows_(rows),
        stratum_sizes_(stratum_sizes),
        unplaced_(stratum_sizes),
        held_(shares.size(), stratum_sizes.size()),
        rows_(shares.size()) {
    const double sum = std::accumulate(shares.begin(), shares.end(), 0.0);
    if (!std::isfinite(sum) || sum <= 0 || std::ranges::min(shares) < 0) {
      throw std::invalid_argument("shares must not be negative, and one must be positive");
    }
    for (double& share : shares_) share /= sum;
  }

  // The rows of a stratum that are in no part yet.
  std::size_t unplaced(std::size_t stratum) const { return unplaced_[stratum]; }

  // Puts the group in the part that has room for it and is shortest of the stratum.
  void place(Group& group, std::size_t stratum, Random& random) {
    const auto claim = [&](std::size_t part) {
      const double room = shares_[part] * total_rows_ - rows_[part].size();
      const bool fits = 2 * room >= group.rows.size();
      const bool untrained = part == 0 && held_(0, stratum) == 0;
      const double shortfall = shares_[part] * stratum_sizes_[stratum] - held_(part, stratum);
      return std::tuple(shares_[part] > 0, fits, fits && untrained, fits ? shortfall : 0, room, random.next(), part);
    };
    auto best = claim(0);
    for (std::size_t part = 1; part < shares_.size(); ++part) best = std::max(best, claim(part));

    const std::size_t part = std::get<6>(best);
    rows_[part].insert(rows_[part].end(), group.rows.begin(), group.rows.end());
    for (const std::size_t each : group.strata) {
      ++held_(part, each);
      --unplaced_[each];
    }
    group.placed = true;
  }

  std::vector<std::vector<std::size_t>> sorted_rows() && {
    for (std::vector<std::size_t>& rows : rows_) std::ranges::sort(rows);
    return std::move(rows_);
  }

 private:
  std::vector<double> shares_;  // They sum to 1.
  std::size_t total_rows_;
  std::vector<std::size_t> stratum_sizes_;
  std::vector<std::size_t> unplaced_;
  Matrix<std::size_t> held_;  // [parts, strata].
  std::vector<std::vector<std::size_t>> rows_;
};

}  // namespace

std::vector<std::vector<std::size_t>> stratified_split(const LabelMatrix& labels, std::span<const std::uint64_t> groups,
                                                       std::span<const double> shares, std::uint64_t seed) {
  if (groups.size() != labels.rows()) throw std::invalid_argument("each row needs a group");
  Random random(seed);
  std::vector<Group> gathered = gather(labels, groups, random);

  std::vector<std::vector<Group*>> members(labels.columns() + 1);
  for (Group& group : gathered) {
    for (const std::size_t stratum : group.strata) members[stratum].push_back(&group);
  }
  std::vector<std::size_t> sizes(members.size());
  std::ranges::transform(members, sizes.begin(), std::ranges::size);

  Parts parts(shares, labels.rows(), sizes);
  const auto unplaced = [&](std::size_t stratum) { return parts.unplaced(stratum); };

  // A group of over 1% of the rows would overflow its part if it came late.
  for (Group& group : gathered) {
    if (group.rows.size() <= std::max<std::size_t>(1, labels.rows() / 100)) break;
    parts.place(group, std::ranges::min(group.strata, {}, unplaced), random);
  }

  // Rows without labels come last, to even out the sizes.
  std::vector<std::size_t> open(labels.columns());
  std::iota(open.begin(), open.end(), 0);
  const auto place_stratum = [&](std::size_t stratum) {
    for (Group* group : members[stratum]) {
      if (!group->placed) parts.place(*group, stratum, random);
    }
  };
  while (!open.empty()) {
    place_stratum(std::ranges::min(open, {}, unplaced));
    std::erase_if(open, [&](std::size_t label) { return unplaced(label) == 0; });
  }
  place_stratum(labels.columns());
  return std::move(parts).sorted_rows();
}

}  // namespace interlock
