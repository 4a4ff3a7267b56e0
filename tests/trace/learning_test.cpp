#include <cmath>
#include <numeric>

#include "trace/recipes/calibrate.h"
#include "trace/recipes/prior.h"
#include "trace/task.h"

namespace interlock {
namespace {

using doctest::Approx;
using test::sensors_spec;
using test::Task;

// Random steps, each with stimuli of its own, and every annotation.
Sequences random_sequences(const Task& task, std::size_t count, std::size_t length, Random& random) {
  const std::size_t rows = count * length;
  Sequences sequences{.perceived = {true, true},
                      .files = std::vector<Path>(2 * rows),
                      .lines = std::vector<std::size_t>(rows),
                      .stimuli = {rows, 2},
                      .readings = {rows, 2, kUnknown},
                      .values = {rows, 2},
                      .predicates = {rows, task.knowledge.predicates.size(), kUnknown},
                      .states = std::vector(rows, kUnknown)};
  for (std::size_t i = 0; i < count; ++i) sequences.list.push_back({.rows = {i * length, (i + 1) * length}});
  std::iota(sequences.stimuli.values().begin(), sequences.stimuli.values().end(), 0);
  for (std::int32_t& value : sequences.values.values()) value = static_cast<std::int32_t>(random.below(3));
  return completed(sequences, task.knowledge);
}

void hide(std::span<std::int32_t> annotations, double share, Random& random) {
  for (std::int32_t& annotation : annotations) annotation = random.uniform() < share ? kUnknown : annotation;
}

Matrix<float> random_logits(std::size_t rows, Random& random) {
  Matrix<float> logits(rows, 3);
  for (float& logit : logits.values()) logit = static_cast<float>(4 * random.uniform());
  return logits;
}

double loss_of(const Task& task, const Likelihood& likelihood, const Matrix<float>& logits,
               Matrix<double>* gradient = nullptr) {
  const Batch batch(likelihood.sequences(), task.knowledge, task.classes, likelihood.examples());
  std::vector<std::size_t> all(likelihood.examples().size());
  std::iota(all.begin(), all.end(), 0);
  const Matrix<double> readings = batch.readings(logits.select(batch.stimuli()));
  Matrix<double> slopes(readings.rows(), readings.columns());
  const double loss = likelihood(all, batch, readings, &slopes);
  const Matrix<double> own = batch.back(readings, slopes);
  for (std::size_t i = 0; gradient != nullptr && i < own.rows(); ++i) {
    std::ranges::copy(own.row(i), gradient->row(batch.stimuli()[i]).begin());
  }
  return loss;
}

// The probability of one sequence's values, states and label, summed over all that its stimuli could show.
double chance_by_enumeration(const Task& task, const Sequences& given, const Matrix<float>& logits) {
  const Matrix<double> readings = Batch(given, task.knowledge, task.classes, rows_of(given)).readings(logits);
  const auto onwards = [&](const auto& self, std::size_t row, State state) -> double {
    if (row == given.rows()) return given.list[0].accepted == !task.knowledge.automaton.accepting(state) ? 0 : 1;
    const auto allows = [](std::int32_t annotation, std::int64_t value) {
      return annotation == kUnknown || annotation == value;
    };
    double sum = 0;
    for (std::uint32_t pair = 0; pair < 9; ++pair) {
      const Assignment values{pair / 3, pair % 3};
      const State next = task.knowledge.automaton.next(state, values);
      if (allows(given.values(row, 0), values[0]) && allows(given.values(row, 1), values[1]) &&
          allows(given.states[row], next)) {
        sum += readings(row, values[0]) * readings(row, 3 + values[1]) * self(self, row + 1, next);
      }
    }
    return sum;
  };
  return onwards(onwards, 0, Automaton::kInitial);
}

TEST_CASE("the default loss is the exact likelihood of any mixture of annotations, with its gradient") {
  const Task task(sensors_spec("G(p(A,B) -> (q(A) U !p(A,B))) & F q(B)", "{'p(V,W)': V < W, 'q(V)': V = 1}"));
  Random random(1);
  for (int round = 0; round < 60; ++round) {
    Sequences given = random_sequences(task, 1, 4, random);
    hide(given.values.values(), round % 3 == 0 ? 1 : 0.6, random);
    hide(given.states, round % 4 == 0 ? 1 : 0.6, random);
    hide({&given.list[0].accepted, 1}, 0.3, random);
    hide(given.predicates.values(), round % 2 == 0 ? 1 : 0.5, random);
    Matrix<float> logits = random_logits(8, random);
    const Likelihood likelihood(task.knowledge, task.classes, given, round % 2 == 0 ? 0 : 0.1);
    Matrix<double> gradient(8, 3);
    const double loss = loss_of(task, likelihood, logits, &gradient);
    if (round % 2 == 0) CHECK(loss == Approx(-std::log(chance_by_enumeration(task, given, logits))));
    for (std::size_t cell = 0; cell < logits.values().size(); cell += 2) {
      Matrix<float> moved = logits;
      const double step = (moved.values()[cell] += 1e-3F) - logits.values()[cell];
      CHECK((loss_of(task, likelihood, moved) - loss) / step == Approx(gradient.values()[cell]).epsilon(2e-3));
    }
  }
}

TEST_CASE_FIXTURE(Task, "a stimulus is in a batch once, and an annotated one is one example") {
  const Sequences sequences = read("seq_id,A,B,var_A,var_B\ns,x,x,0,0\ns,y,x,1,0\nt,y,y,1,1\n");
  CHECK(Batch(sequences, knowledge, classes, rows_of(sequences)).stimuli().size() == 2);
  CHECK(Likelihood(knowledge, classes, sequences).examples().size() == 2);
}

TEST_CASE_FIXTURE(Task, "calibration undoes overconfidence, and offsets undo a skew") {
  Random random(2);
  Sequences sequences = random_sequences(*this, 100, 10, random);
  Matrix<float> logits = random_logits(2000, random);
  for (std::size_t i = 0; i < logits.rows(); ++i) {
    logits(i, 0) += 2;
    std::array<double, 3> p{};
    distribute(logits.row(i), classes.of_value[0], {.temperature = 2}, p);
    const double draw = random.uniform();
    sequences.values.values()[i] = draw < p[0] ? 0 : draw < p[0] + p[1] ? 1 : 2;
  }
  hide(sequences.predicates.values(), 1, random);
  hide(sequences.states, 1, random);
  for (Sequences::Sequence& sequence : sequences.list) sequence.accepted = kUnknown;
  const Likelihood likelihood(knowledge, classes, sequences);
  const LogitsOf logits_of = [&](std::span<const std::size_t> files) { return logits.select(files); };
  const Calibration calibration = calibrate(likelihood, knowledge, classes, logits_of);
  CHECK(calibration.temperature == Approx(2).epsilon(0.15));
  const std::vector<double> offsets = class_offsets(likelihood, knowledge, classes, calibration, logits_of);
  CHECK(offsets[1] - offsets[0] == Approx(0.85).epsilon(0.1));
}

TEST_CASE("the fuzzy automaton and the exact filter give the known figures for unknown digits") {
  const Knowledge knowledge =
      compile_knowledge(read_spec(test::source_root() / "examples/traces/real_time_response.yml"));
  const Matrix<double> uniform(35, 30, 0.1);
  const std::vector<Rows> sequences{{0, 10}, {10, 35}};
  CHECK(exact_beliefs(knowledge, {}, uniform, sequences).accepted[0] == Approx(0.838715));
  CHECK(exact_beliefs(knowledge, {}, uniform, sequences).accepted[1] == Approx(0.589507));
  CHECK(fuzzy_beliefs(knowledge, uniform, sequences).accepted[0] == Approx(0.779597));
  CHECK(fuzzy_beliefs(knowledge, uniform, sequences).accepted[1] == Approx(0.463703));
}

TEST_CASE("a prior needs both kinds of sequence, and does not explain a confident violation away") {
  const Task task(sensors_spec("G !p(A)"));
  const auto prior_from = [&](std::size_t violating) {
    std::string table = "seq_id,A,B,var_A,var_B\n";
    for (std::size_t i = 0; i < 800; ++i) {
      for (int step = 0; step < 12; ++step) table += fmt::format("{},x,y,{:d},0\n", i, i < violating && step == 10);
    }
    const Sequences sequences = completed(task.read(table), task.knowledge);
    return learn_prior(task.knowledge, sequences, {sequences.rows(), 6}, {});
  };
  CHECK(prior_from(0).counts.empty());
  CHECK(prior_from(8).counts.empty());
  Matrix<double> reading(0, 6);
  reading.append(std::array{0.05, 0.95, 0.0, 1.0, 0.0, 0.0});
  const auto accepted = [&](const Prior& prior) {
    return exact_beliefs(task.knowledge, prior, reading, std::array{Rows{0, 1}}).accepted[0];
  };
  CHECK(accepted(prior_from(100)) == Approx(accepted(prior_from(400))));
  CHECK(accepted(prior_from(100)) > accepted({}));
  CHECK(accepted(prior_from(100)) < 0.5);
}

}  // namespace
}  // namespace interlock
