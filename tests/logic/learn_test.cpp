#include "logic/learn/learn.h"

#include <algorithm>

#include "logic/learn/operators.h"
#include "logic/learn/pattern_mining.h"
#include "logic/learn/truth_table.h"
#include "logic/ltlf_twins.h"
#include "logic/syntax/temporal.h"
#include "support/support.h"

namespace interlock {
namespace {

using test::Word;

struct Examples {
  std::vector<Word> words;
  TraceSample sample;

  explicit Examples(unsigned atoms) {
    for (unsigned i = 0; i < atoms; ++i) sample.atoms.emplace_back(1, static_cast<char>('a' + i));
  }

  void add(const Word& word, bool accepted, double weight = 1) {
    words.push_back(word);
    sample.traces.push_back({{}, accepted, weight});
    for (const unsigned step : word) {
      for (std::size_t i = 0; i < sample.atoms.size(); ++i) sample.traces.back().values.push_back((step >> i) % 2);
    }
  }

  Word random_word(Random& random, std::size_t longest) const {
    Word word(1 + random.below(longest));
    for (unsigned& step : word) step = random.below(1U << sample.atoms.size());
    return word;
  }

  std::size_t errors(const Formula& formula) const {
    std::size_t count = 0;
    for (std::size_t i = 0; i < words.size(); ++i) count += test::holds(formula, words[i]) != sample.traces[i].accepted;
    return count;
  }

  bool has_both_labels() const { return errors({.kind = Formula::Kind::truth}) % words.size() != 0; }
};

Examples labelled_by(const Formula& formula, unsigned atoms, std::size_t count, std::size_t longest, Random& random) {
  Examples examples(atoms);
  while (examples.words.size() < count) {
    const Word word = examples.random_word(random, longest);
    examples.add(word, test::holds(formula, word));
  }
  return examples;
}

// Every syntax tree over a and b, by size.
std::vector<std::vector<Formula>> all_formulas(const OperatorSet& operators, std::size_t largest) {
  std::vector<std::vector<Formula>> sized(largest + 1);
  sized[1] = {atom("a"), atom("b")};
  for (const auto kind : operators.leaves) sized[1].push_back({.kind = kind});
  for (std::size_t size = 2; size <= largest; ++size) {
    for (const auto kind : operators.unary) {
      for (const Formula& operand : sized[size - 1]) sized[size].push_back(unary(kind, operand));
    }
    for (const auto kind : operators.binary) {
      for (std::size_t split = 1; split + 1 < size; ++split) {
        for (const Formula& left : sized[split]) {
          for (const Formula& right : sized[size - 1 - split]) sized[size].push_back(binary(kind, left, right));
        }
      }
    }
  }
  return sized;
}

TEST_CASE("a truth table agrees with the definition of each operator") {
  Random random(1);
  const Examples examples = labelled_by(atom("a"), 2, 70, 5, random);
  const TruthTable table = whole_table(examples.sample, 1 << 20);
  const auto formulas = all_formulas(operators_named(""), 4);
  for (const Formula& formula : formulas[4]) {
    const TraceBits values = table.evaluate(formula);
    REQUIRE_MESSAGE(table.errors(values.data()) == examples.errors(formula), to_ltlf(formula));
  }
}

TEST_CASE("the learnt formula is as small as brute force finds, with and without wrong labels") {
  Random random(2);
  for (const auto& [names, largest] : {std::pair{"", 4}, {"F,G,X,!,&,|", 6}, {"U,X,->", 7}}) {
    const auto sized = all_formulas(operators_named(names), largest);
    for (int round = 0; round < 24; ++round) {
      const Formula& target = sized.back()[random.below(sized.back().size())];
      Examples examples = labelled_by(target, 2, round % 3 == 0 ? 150 : 20, 5, random);
      const std::size_t slips = round % 2;
      if (slips > 0) examples.sample.traces[0].accepted = !examples.sample.traces[0].accepted;
      if (!examples.has_both_labels()) continue;
      const double tolerance = static_cast<double>(slips) / static_cast<double>(examples.words.size());
      const LearnedFormulas learned = learn_formulas(examples.sample, {.operators = names, .tolerance = tolerance});
      const LearnedFormula& best = learned.candidates.front();
      INFO(to_ltlf(target), " gave ", to_ltlf(best.formula));
      CHECK((learned.minimal && best.fits));
      for (const LearnedFormula& one : learned.candidates) {
        CHECK(one.checked);
        CHECK(one.wrong.size() == examples.errors(one.formula));
        CHECK(one.fits == (one.wrong.size() <= slips));
      }
      REQUIRE(std::cmp_less_equal(best.size, largest));
      for (std::size_t size = 1; size < best.size; ++size)
        CHECK(std::ranges::none_of(sized[size], [&](const Formula& other) { return examples.errors(other) <= slips; }));
    }
  }
}

TEST_CASE("formulas beyond the reach of enumeration are found") {
  Random random(3);
  for (const char* text :
       {"F(a & X F(b & X F(c & X F(d & X F(a & X F c)))))", "F(a & b) & F(c & d) & F(a & !c) & F(!b & d)"}) {
    const Formula target = parse_formula(text);
    const Examples examples = labelled_by(target, 4, 400, 14, random);
    const int size = static_cast<int>(written_size(target));
    const auto learned =
        learn_formulas(examples.sample, {.operators = "F,G,X,!,&,|", .time_limit = 1e5, .enough = size, .memory = 64});
    CHECK(learned.end == SearchEnd::enough);
    CHECK(examples.errors(learned.candidates.front().formula) == 0);
  }
}

TEST_CASE("random labels are covered, and every limit leaves an answer") {
  Random random(4);
  Examples examples(2);
  for (int i = 0; i < 40; ++i) {
    const Word word = examples.random_word(random, 12);
    if (word.size() > 5) examples.add(word, random.below(2) == 0);
  }
  const LearnedFormulas covered = learn_formulas(examples.sample, {.time_limit = 1e5, .memory = 1});
  CHECK((covered.end == SearchEnd::memory && !covered.minimal));
  CHECK(examples.errors(covered.candidates.front().formula) == 0);
  const LearnedFormulas hurried = learn_formulas(examples.sample, {.time_limit = 0});
  CHECK((hurried.end == SearchEnd::time_limit && !hurried.candidates.at(0).fits));
  const LearnedFormulas small = learn_formulas(examples.sample, {.max_size = 4});
  CHECK((small.end == SearchEnd::complete && !small.minimal && small.candidates.at(0).size <= 4));
}

TEST_CASE("weights settle what equal traces leave open") {
  for (const double weight : {0.2, 5.0}) {
    Examples examples(2);
    examples.add({3}, true);
    examples.add({0}, false);
    examples.add({2}, false);
    examples.add({1}, true, weight);
    examples.add({1}, false);
    const LearnedFormula best = learn_formulas(examples.sample).candidates.front();
    CHECK(to_ltlf(best.formula) == (weight < 1 ? "a & b" : "a"));
    CHECK(best.accuracy == doctest::Approx(1 - std::min(weight, 1.0) / (4 + weight)));
  }
}

TEST_CASE("patterns hold, and none is vacuous or follows from another") {
  Random random(5);
  Examples examples(4);
  const Formula truth = parse_formula("response(a, b) & precedence(a, c)");
  while (examples.words.size() < 300) {
    Word word = examples.random_word(random, 8);
    for (unsigned& step : word) step &= random.below(8);
    if (test::holds(truth, word)) examples.add(word, true);
  }
  const MinedPatterns mined = mine_patterns(examples.sample);
  std::vector<std::string> texts;
  for (const MinedPattern& pattern : mined.patterns) {
    CHECK((examples.errors(parse_formula(pattern.text)) == 0 && pattern.expansion.checked && pattern.support > 0));
    texts.push_back(pattern.text);
  }
  for (const char* text : {"absence(d)", "response(a, b)", "precedence(a, c)"})
    CHECK(std::ranges::count(texts, text) == 1);
  for (const char* text : {"response(d, a)", "response(a, b) after c"}) CHECK(std::ranges::count(texts, text) == 0);
  CHECK(examples.errors(mined.conjunction.formula) == 0);
  CHECK(mine_patterns(examples.sample, {.candidates = 1}).end == SearchEnd::enough);
}

TEST_CASE("learning refuses a bad sample or option") {
  Examples examples(1);
  CHECK_REFUSED(learn_formulas(examples.sample), "needs an atom and a trace");
  examples.add({1}, true);
  CHECK_REFUSED(learn_formulas(examples.sample), "the same label");
  examples.add(Word(1000), false);
  CHECK_REFUSED(mine_patterns(examples.sample), "accepted traces only");
  CHECK_REFUSED(learn_formulas(examples.sample, {.memory = 1}), "need --memory 2");
  CHECK_REFUSED(learn_formulas(examples.sample, {.operators = "F,Y"}), "no operator is named \"Y\"");
  examples.add({1}, false, 0);
  CHECK_REFUSED(learn_formulas(examples.sample), "trace 3 needs a positive weight");
}

}  // namespace
}  // namespace interlock
