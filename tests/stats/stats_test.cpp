#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "base/random.h"
#include "stats/metrics.h"
#include "stats/platt.h"
#include "stats/split.h"
#include "stats/thresholds.h"
#include "support/support.h"

namespace interlock {
namespace {

using doctest::Approx;
using Rows = std::vector<std::size_t>;

// A string for each row: 1 is yes, 0 is no and ? is unknown.
LabelMatrix labels_of(const std::vector<std::string>& rows) {
  LabelMatrix labels(rows.size(), rows[0].size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    std::ranges::transform(rows[row], labels.row(row).begin(), [](char cell) {
      return cell == '?' ? Truth::unknown : cell == '1' ? Truth::yes : Truth::no;
    });
  }
  return labels;
}

Matrix<float> column_of(const std::vector<float>& values) {
  Matrix<float> scores(values.size(), 1);
  std::ranges::copy(values, scores.values().begin());
  return scores;
}

// Label k is on about 0.6 / (k + 1) of the rows, and a tenth of the cells are unknown.
LabelMatrix random_labels(std::size_t rows, std::size_t columns, Random& random) {
  LabelMatrix labels(rows, columns, Truth::no);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t label = 0; label < columns; ++label) {
      if (random.uniform() < 0.6 / (label + 1)) labels(row, label) = Truth::yes;
      if (random.below(10) == 0) labels(row, label) = Truth::unknown;
    }
  }
  return labels;
}

// Eighths from 0 to 1, so that ties are common.
Matrix<float> random_scores(const LabelMatrix& truth, Random& random) {
  Matrix<float> scores(truth.rows(), truth.columns());
  for (float& value : scores.values()) value = random.below(9) / 8.0F;
  return scores;
}

std::vector<std::uint64_t> distinct_groups(std::size_t rows) {
  std::vector<std::uint64_t> groups(rows);
  std::iota(groups.begin(), groups.end(), 0);
  return groups;
}

Scores score_at(const Matrix<float>& scores, const LabelMatrix& truth, float threshold) {
  return score(truth, apply_thresholds(scores, std::vector(truth.columns(), threshold)));
}

TEST_CASE("scores equal those of scikit-learn") {
  // From f1_score, precision_score, recall_score and hamming_loss, with zero_division=0.
  const Scores scores = score(labels_of({"1010", "1100", "0100", "1000", "1100"}),  //
                              labels_of({"1000", "0100", "0100", "1100", "1100"}));
  CHECK(scores.micro_f1 == Approx(0.8));
  CHECK(scores.macro_f1 == Approx(0.428571));
  CHECK(scores.hamming == Approx(0.15));
  CHECK(scores.labels[0].precision() == 1);
  CHECK(scores.labels[0].recall() == 0.75);
  CHECK(scores.labels[0].support() == 4);
  CHECK(scores.labels[1].precision() == 0.75);
  CHECK(scores.labels[2].precision() == 0);
  CHECK(scores.labels[3].recall() == 0);
  CHECK(scores.labels[3].true_negatives == 5);
}

TEST_CASE("unknown cells count in no score") {
  const Scores masked = score(labels_of({"1?", "??", "0?", "1?"}), labels_of({"11", "10", "11", "01"}));
  const Scores known = score(labels_of({"1", "0", "1"}), labels_of({"1", "1", "0"}));
  CHECK(masked.micro_f1 == known.micro_f1);
  CHECK(masked.macro_f1 == known.macro_f1);
  CHECK(masked.hamming == known.hamming);
  CHECK(masked.labels[1].known() == 0);

  const Scores nothing = score(labels_of({"?"}), labels_of({"1"}));
  CHECK(nothing.micro_f1 + nothing.macro_f1 + nothing.hamming == 0);
}

TEST_CASE("the area under the ROC curve is the share of pairs in order") {
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const LabelMatrix truth = random_labels(random.below(20), 4, random);
    const Matrix<float> scores = random_scores(truth, random);
    std::vector<double> areas;
    for (std::size_t label = 0; label < truth.columns(); ++label) {
      double wins = 0;
      double pairs = 0;
      for (std::size_t a = 0; a < truth.rows(); ++a) {
        for (std::size_t b = 0; b < truth.rows(); ++b) {
          if (truth(a, label) != Truth::yes || truth(b, label) != Truth::no) continue;
          ++pairs;
          if (scores(a, label) > scores(b, label)) wins += 1;
          if (scores(a, label) == scores(b, label)) wins += 0.5;
        }
      }
      CHECK(area_under_roc(scores, truth, label).value_or(-1) == Approx(pairs > 0 ? wins / pairs : -1));
      if (pairs > 0) areas.push_back(wins / pairs);
    }
    CHECK(mean_auc(scores, truth) ==
          Approx(areas.empty() ? 0.5 : std::reduce(areas.begin(), areas.end()) / areas.size()));
    CHECK(mean_auc(Matrix<float>(truth.rows(), truth.columns(), 0.3F), truth) == 0.5);
  }
}

TEST_CASE("no threshold beats the tuned ones") {
  Random random(2);
  for (int trial = 0; trial < 200; ++trial) {
    const LabelMatrix truth = random_labels(random.below(25), 5, random);
    const Matrix<float> scores = random_scores(truth, random);
    const std::vector<float> thresholds = tune_thresholds(scores, truth);
    const float shared = shared_threshold(scores, truth);
    const Scores tuned = score(truth, apply_thresholds(scores, thresholds));
    for (int eighths = 0; eighths <= 9; ++eighths) {
      const Scores other = score_at(scores, truth, eighths / 8.0F);
      CHECK(score_at(scores, truth, shared).micro_f1 >= other.micro_f1);
      for (std::size_t label = 0; label < truth.columns(); ++label) {
        CHECK(tuned.labels[label].f1() >= other.labels[label].f1());
        if (tuned.labels[label].support() == 0) CHECK(thresholds[label] == shared);
      }
    }
  }
}

TEST_CASE("a threshold lies midway between known scores") {
  CHECK(tune_thresholds(column_of({0.75F, 0.7F, 0.25F}), labels_of({"1", "?", "0"}))[0] == 0.5F);
  CHECK(tune_thresholds(column_of({0.75F, 0.5F}), labels_of({"1", "1"}))[0] == 0.25F);
  CHECK(tune_thresholds(column_of({0.9F, 0.8F}), labels_of({"0", "0"}))[0] == 0.5F);
  // Accepting one row and accepting four both give 2/3.
  CHECK(tune_thresholds(column_of({1, 0.5F, 0.25F, 0.125F}), labels_of({"1", "0", "0", "1"}))[0] == 0.75F);

  const LabelMatrix truth = labels_of({"1", "0"});
  const Matrix<float> adjacent = column_of({std::nextafter(0.5F, 1.0F), 0.5F});
  CHECK(apply_thresholds(adjacent, tune_thresholds(adjacent, truth)) == truth);
}

TEST_CASE("mismatched shapes and scores that are not numbers are refused") {
  const LabelMatrix truth = labels_of({"1", "0"});
  CHECK_THROWS_AS(score(truth, labels_of({"1"})), std::invalid_argument);
  CHECK_THROWS_AS(mean_auc(column_of({1}), truth), std::invalid_argument);
  CHECK_THROWS_AS(apply_thresholds(column_of({1}), {}), std::invalid_argument);
  CHECK_THROWS_AS(tune_thresholds(column_of({1, std::nanf("")}), truth), Failure);
  CHECK_THROWS_AS(stratified_split(truth, distinct_groups(1), std::vector{1.0}, 0), std::invalid_argument);
  for (const std::vector<double>& shares : {std::vector<double>{}, {0.0}, {2.0, -1.0}, {1.0, std::nan("")}}) {
    CHECK_THROWS_AS(stratified_split(truth, distinct_groups(2), shares, 0), std::invalid_argument);
  }
}

TEST_CASE("a split is a sorted partition that keeps groups whole") {
  Random random(3);
  for (int trial = 0; trial < 100; ++trial) {
    const LabelMatrix labels = random_labels(random.below(150), random.below(6), random);
    std::vector<std::uint64_t> groups(labels.rows());
    for (std::uint64_t& group : groups) group = random.below(labels.rows());
    std::vector<double> shares = {7, 2, 1, 0};
    random.shuffle(shares);

    const std::vector<Rows> parts = stratified_split(labels, groups, shares, trial);
    REQUIRE(parts.size() == shares.size());
    std::map<std::uint64_t, std::size_t> part_of_group;
    Rows times_seen(labels.rows());
    for (std::size_t part = 0; part < parts.size(); ++part) {
      CHECK(std::ranges::is_sorted(parts[part]));
      CHECK(std::abs(parts[part].size() - shares[part] / 10 * labels.rows()) <= 3);
      if (shares[part] == 0) CHECK(parts[part].empty());
      for (const std::size_t row : parts[part]) {
        ++times_seen[row];
        CHECK(part_of_group.try_emplace(groups[row], part).first->second == part);
      }
    }
    CHECK(times_seen == Rows(labels.rows(), 1));
  }
}

TEST_CASE("sizes and labels follow the shares and the seed fixes the split") {
  Random random(4);
  const LabelMatrix labels = random_labels(2000, 40, random);
  const std::vector<std::uint64_t> groups = distinct_groups(labels.rows());
  const std::vector<double> shares = {0.8, 0.1, 0.1};
  const std::vector<Rows> parts = stratified_split(labels, groups, shares, 7);
  const Rows totals = count_by_label(labels, Truth::yes);
  for (std::size_t part = 0; part < parts.size(); ++part) {
    CHECK(std::abs(parts[part].size() - shares[part] * labels.rows()) <= 1);
    const Rows counts = count_by_label(labels.select(parts[part]), Truth::yes);
    for (std::size_t label = 0; label < totals.size(); ++label) {
      CHECK(std::abs(counts[label] - shares[part] * totals[label]) <= 2 + 0.01 * totals[label]);
    }
  }
  CHECK(stratified_split(labels, groups, shares, 7) == parts);
  CHECK(stratified_split(labels, groups, shares, 8) != parts);
}

TEST_CASE("a label's only positive goes to training however small that part is") {
  LabelMatrix labels(100, 4, Truth::no);
  for (std::size_t row = 0; row < 60; ++row) labels(row, 0) = Truth::yes;
  labels(5, 1) = labels(50, 2) = labels(95, 3) = Truth::yes;
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    const std::vector<Rows> parts = stratified_split(labels, distinct_groups(100), std::vector{0.1, 0.9}, seed);
    CHECK(std::ranges::includes(parts[0], Rows{5, 50, 95}));
  }
}

TEST_CASE("one very large group leaves the sizes right") {
  Random random(5);
  LabelMatrix labels = random_labels(1000, 8, random);
  std::vector<std::uint64_t> groups = distinct_groups(labels.rows());
  for (std::size_t row = 0; row < 400; ++row) {
    groups[row] = 0;
    std::ranges::fill(labels.row(row), Truth::no);
  }
  CHECK(stratified_split(labels, groups, std::vector{0.8, 0.2}, 0)[1].size() == 200);
}

TEST_CASE("a label's positives weigh as much as its known negatives") {
  LabelMatrix truth(4, 2, Truth::no);
  truth(0, 0) = Truth::yes;
  truth(3, 0) = truth(1, 1) = Truth::unknown;
  CHECK(positive_weights(truth) == std::vector{2.0F, 1.0F});
}

}  // namespace
}  // namespace interlock
