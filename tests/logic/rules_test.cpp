#include "logic/rules/augment.h"
#include "logic/rules/fuzzy.h"
#include "logic/rules/mining.h"
#include "logic/twins.h"
#include "support/support.h"

namespace interlock {
namespace {

using test::letters;
using test::matrix_of;
using test::rules_of;
using Strings = std::vector<std::string>;

TEST_CASE("every unknown label is located with a suggestion") {
  const LabelNames names(Strings{"Engine Failure", "Emergency Landing"});
  CHECK_NOTHROW(require_labels(rules_of("\"engine  FAILURE\""), names));
  const Rules rules = rules_of("\"Engine Failure\" -> \"Emergancy Landing\"\nBirds");
  CHECK_REFUSED(require_labels(rules, names),
                "coding.rules:1:21: no label is named \"Emergancy Landing\"; did you mean \"Emergency Landing\"?\n"
                "coding.rules:2:1: no label is named \"Birds\"");
  CHECK_REFUSED(FuzzyLoss(rules, names), "Emergancy");
  CHECK_REFUSED(augment(rules, names, matrix_of({"00"})), "Emergancy");
}

TEST_CASE("a label that never occurs is told from a misspelt one") {
  const LabelNames names(Strings{"Smoke", "Result: Diverted", "Runway Incursion", "class15", "class01", "LOC-I"});
  const auto absent = [&](std::string_view text) { return absent_labels(rules_of(text), names); };
  CHECK(absent("Smoke -> Birds | class14 | \"LOC-G\"") == Strings{"Birds", "class14", "LOC-G"});
  CHECK(absent("Smoke -> \"Runway Excursion\" | \"Taxiway Incursion\"").size() == 2);
  CHECK(absent("\"Runway Incursion\" -> Runway") == Strings{"Runway"});
  CHECK_REFUSED(absent("Smoke -> \"Runwya Incurtian\""), "did you mean \"Runway Incursion\"?");
  CHECK_REFUSED(absent("Smoke -> Smoek"), "1:10: no label is named \"Smoek\"; did you mean \"Smoke\"?");
  CHECK_REFUSED(absent("Smoke -> Diverted"), "did you mean \"Result: Diverted\"?");
  CHECK_REFUSED(absent("Smoke -> class1"), "did you mean \"class01\"?");
  CHECK_REFUSED(absent("Smoke -> LOC_I"), "did you mean \"LOC-I\"?");
  CHECK_REFUSED(absent("Birds -> Ice"), "share no label");

  const Rules alike = rules_of("Smoke -> Runway");
  CHECK_REFUSED(absent_labels(alike, names), "--absent");
  CHECK(absent_labels(alike, names, LabelNames(Strings{"Runway", "Runway Incursion"})).size() == 1);
  CHECK_REFUSED(absent_labels(alike, names, LabelNames(Strings{"Runway"})), "Runway Incursion");
}

TEST_CASE("mining equals counting over the reports that know both labels") {
  Random random(2);
  const LabelMatrix labels = test::random_labels(random, 150, 6);
  const MiningOptions options{.min_confidence = 0.45, .min_lift = 0.95, .min_support = 22};
  const std::vector<MinedRule> mined = mine_rules(letters(6), labels, options);
  std::size_t expected = 0;
  for (std::size_t a = 0; a < 6; ++a) {
    for (std::size_t b = 0; b < 6; ++b) {
      Matrix<double> counts(3, 3);
      for (std::size_t row = 0; row < labels.rows(); ++row) {
        ++counts(static_cast<std::size_t>(labels(row, a)), static_cast<std::size_t>(labels(row, b)));
      }
      const double confidence = counts(1, 1) / (counts(1, 1) + counts(1, 0));
      const double with_b = counts(1, 1) + counts(0, 1);
      const double lift = confidence / (with_b / (with_b + counts(1, 0) + counts(0, 0)));
      if (a == b || confidence < 0.45 || lift < 0.95 || counts(1, 1) < 22) continue;
      ++expected;
      const auto found = std::ranges::find_if(mined, [&](const MinedRule& rule) {
        return rule.premise == letters(6)[a] && rule.conclusion == letters(6)[b];
      });
      REQUIRE(found != mined.end());
      CHECK(found->confidence == confidence);
      CHECK(found->lift == doctest::Approx(lift));
      CHECK(found->support == counts(1, 1));
    }
  }
  CHECK(expected > 5);
  CHECK(mined.size() == expected);
  CHECK(std::ranges::is_sorted(mined, std::greater(), &MinedRule::confidence));
}

TEST_CASE("the defaults keep only rules that say something and none is hard") {
  Strings rows(100, "0010");  // c is on every report, and d on one.
  std::fill_n(rows.begin(), 60, "0110");
  std::fill_n(rows.begin(), 25, "1110");
  rows[0] = "1111";
  const std::vector<MinedRule> mined = mine_rules(letters(4), matrix_of(rows), {});
  REQUIRE(mined.size() == 1);
  CHECK(to_string(to_rule(mined[0])) == "1: \"a\" -> \"b\"");
  CHECK(mine_rules(letters(4), LabelMatrix(0, 4), {.min_support = 0}).empty());
  CHECK_REFUSED(mine_rules(letters(4), matrix_of(rows), {.min_confidence = 65}), "between 0 and 1");
  CHECK_REFUSED(mine_rules(letters(4), matrix_of(rows), {.min_lift = -1}), "--min-lift");
  CHECK_REFUSED(mine_rules(letters(4), matrix_of(rows), {.min_support = -1}), "--min-support");
}

TEST_CASE("augmentation copies a report for each violated implication") {
  const Rules rules = rules_of("0.9: a -> b\n0.8: a & !b -> c\n0.7: a -> !c\n0.6: a | b");
  const Augmented extra = augment(rules, letters(3), matrix_of({"100", "110", "1?0", "?00", "10?", "000"}));
  CHECK(extra.sources == std::vector<std::size_t>{0, 0, 4});
  CHECK(extra.labels == matrix_of({"110", "101", "11?"}));
}

TEST_CASE("the fuzzy loss of implications is the paper's") {
  const FuzzyLoss loss(rules_of("0.5: a -> b\n1: b -> c\nc -> a"), letters(3));
  Matrix<float> probabilities(2, 3);
  std::ranges::copy(std::vector{0.75F, 0.25F, 0.25F, 1.0F, 0.5F, 0.0F}, probabilities.values().begin());
  Matrix<float> gradient(2, 3, 9);
  CHECK(loss(probabilities, matrix_of({"000", "?00"}), gradient) == (0.5 * 0.5 + 1 * 0.5) / 4);
  CHECK(std::ranges::equal(gradient.values(), std::vector{0.125F, -0.125F, 0.0F, 0.0F, 0.25F, -0.25F}));
  CHECK(FuzzyLoss({}, letters(3))(probabilities, matrix_of({"000", "000"}), gradient) == 0);
  CHECK(gradient == Matrix<float>(2, 3));
}

TEST_CASE("the fuzzy loss of any rule follows the definition and its differences") {
  Random random(3);
  for (int round = 0; round < 300; ++round) {
    const Rule rule{.formula = test::random_formula(random, 4, 3), .weight = 0.5};
    Matrix<float> probabilities(1, 4);
    for (float& p : probabilities.values()) p = static_cast<float>(random.uniform());
    std::vector<double> values(probabilities.values().begin(), probabilities.values().end());
    const auto defined = [&] { return 0.5 * (1 - test::value_of(rule.formula, values)); };
    Matrix<float> gradient;
    INFO(to_string(rule));
    CHECK(FuzzyLoss({rule}, letters(4))(probabilities, LabelMatrix(1, 4), gradient) == doctest::Approx(defined()));
    for (std::size_t label = 0; label < 4; ++label) {
      const double before = defined();
      values[label] += 1e-7;
      CHECK(gradient(0, label) == doctest::Approx((defined() - before) / 1e-7).epsilon(1e-5));
    }
  }
}

}  // namespace
}  // namespace interlock
