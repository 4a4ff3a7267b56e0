#include "stats/ranking.h"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <stdexcept>

#include "base/error.h"

namespace interlock {
namespace {

Ranking rank_columns(const Matrix<float>& scores, const LabelMatrix& truth, std::size_t first, std::size_t end) {
  if (scores.rows() != truth.rows() || scores.columns() != truth.columns() || end > truth.columns()) {
    throw std::invalid_argument("the scores and the true labels differ in shape");
  }
  struct Cell {
    float score;
    Truth truth;
  };
  std::vector<Cell> cells;
  for (std::size_t row = 0; row < truth.rows(); ++row) {
    for (std::size_t label = first; label < end; ++label) {
      if (truth(row, label) == Truth::unknown) continue;
      if (std::isnan(scores(row, label))) throw Failure("the model gave a score that is not a number");
      cells.push_back({scores(row, label), truth(row, label)});
    }
  }
  boost::sort::pdqsort_branchless(cells.begin(), cells.end(), [](Cell a, Cell b) { return a.score > b.score; });

  Ranking ranking;
  Cut cut;
  for (const Cell& cell : cells) {
    cut.score = cell.score;
    ++(cell.truth == Truth::yes ? cut.true_positives : cut.false_positives);
    if (ranking.empty() || ranking.back().score != cut.score) ranking.emplace_back();
    ranking.back() = cut;
  }
  return ranking;
}

}  // namespace

Ranking rank_label(const Matrix<float>& scores, const LabelMatrix& truth, std::size_t label) {
  return rank_columns(scores, truth, label, label + 1);
}

Ranking rank_all_labels(const Matrix<float>& scores, const LabelMatrix& truth) {
  return rank_columns(scores, truth, 0, truth.columns());
}

}  // namespace interlock
