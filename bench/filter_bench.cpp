// Times the filter on one core and prints the steps a second as JSON. Usage: filter_bench [SPEC]
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <exception>

#include "base/random.h"
#include "logic/filter/gradient.h"
#include "monitor/knowledge.h"

namespace interlock {
namespace {

// Too many for the processor to learn their branches.
constexpr std::size_t kSteps = std::size_t{1} << 14;

// The median of five rounds. `run` takes kSteps steps.
double rate_of(auto&& run) {
  using Clock = std::chrono::steady_clock;
  std::vector<double> rates;
  while (rates.size() < 5) {
    const Clock::time_point start = Clock::now();
    double steps = 0;
    for (; Clock::now() - start < std::chrono::milliseconds(150); steps += kSteps) run();
    rates.push_back(steps / std::chrono::duration<double>(Clock::now() - start).count());
  }
  std::ranges::sort(rates);
  return rates[2];
}

// Random values that never reach a final verdict, since a step from there costs nothing.
Matrix<std::uint32_t> undecided_trace(const Automaton& automaton) {
  Random random(1);
  Matrix<std::uint32_t> trace(kSteps, automaton.variables().size());
  State state = Automaton::kInitial;
  for (std::size_t step = 0; step < kSteps;) {
    const std::span<std::uint32_t> values = trace.row(step);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = random.below(automaton.variables()[i].values.size());
    const State next = automaton.next(state, values);
    if (automaton.verdict(next) == Verdict::violated || automaton.verdict(next) == Verdict::satisfied) continue;
    state = next;
    ++step;
  }
  return trace;
}

double certain_rate(const Filter& filter) {
  const Matrix<std::uint32_t> trace = undecided_trace(filter.automaton());
  return rate_of([&] {
    Belief belief;
    for (std::size_t step = 0; step < kSteps; ++step) filter.advance(belief, trace.row(step));
  });
}

// Like a classifier's outputs: every value is possible, and a few are likely.
Matrix<double> random_weights(std::size_t steps, std::size_t weights) {
  Random random(2);
  Matrix<double> result(steps, weights);
  for (double& weight : result.values()) weight = std::exp(-20 * random.uniform());
  return result;
}

void fill(Evidence& evidence, std::span<const double> weights) {
  for (std::size_t i = 0; i < evidence.variables(); ++i) {
    const std::size_t size = evidence.weights(i).size();
    evidence.set_distribution(i, weights.first(size));
    weights = weights.subspan(size);
  }
}

// One unbroken run, which includes checking and rescaling each distribution.
double uncertain_rate(const Filter& filter) {
  Evidence evidence(filter.automaton().variables());
  const Matrix<double> weights = random_weights(kSteps, evidence.weights().size());
  Belief belief;
  return rate_of([&] {
    for (std::size_t step = 0; step < kSteps; ++step) {
      fill(evidence, weights.row(step));
      filter.advance(belief, evidence);
    }
  });
}

double gradient_rate(const Filter& filter) {
  constexpr std::size_t kLength = 16;
  std::vector<Evidence> steps(kLength, Evidence(filter.automaton().variables()));
  const Matrix<double> weights = random_weights(kLength, steps.front().weights().size());
  for (std::size_t step = 0; step < kLength; ++step) fill(steps[step], weights.row(step));
  Matrix<Wide> slopes(kLength, filter.automaton().states());
  slopes(kLength - 1, 0) = Wide(1);
  return rate_of([&] {
    for (std::size_t done = 0; done < kSteps; done += kLength) gradient(filter, steps, slopes);
  });
}

void run(const Path& spec) {
  const Knowledge knowledge = compile_knowledge(read_spec(spec));
  const Filter over_atoms(knowledge.over_atoms);
  const Filter over_variables(knowledge.automaton);
  fmt::print(R"({{"certain steps over atoms": {:.0f}, "certain steps over digits": {:.0f}, )"
             R"("uncertain steps over atoms": {:.0f}, "uncertain steps over digits": {:.0f}, )"
             R"("steps over digits, with the gradient": {:.0f}}})"
             "\n",
             certain_rate(over_atoms), certain_rate(over_variables), uncertain_rate(over_atoms),
             uncertain_rate(over_variables), gradient_rate(over_variables));
}

}  // namespace
}  // namespace interlock

int main(int argc, char** argv) try {
  interlock::run(argc == 2 ? argv[1] : "examples/traces/real_time_response.yml");
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
