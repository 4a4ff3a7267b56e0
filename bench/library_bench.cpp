// Interlock's side of the rows of bench/speed that have no command of their own. Usage: library_bench JOB.json
#include <nlohmann/json.hpp>

#include "base/parallel.h"
#include "base/stopwatch.h"
#include "logic/asp/audit.h"
#include "logic/filter/batch.h"
#include "monitor/knowledge.h"
#include "neural/tokenizers/tokenizer.h"
#include "store/json_file.h"
#include "text/decide/decider.h"

namespace interlock {
namespace {

// The best of the runs that start within half a second.
double fastest(const std::function<void()>& run) {
  double best = INFINITY;
  for (const Stopwatch all; all.seconds() < 0.5;) {
    const Stopwatch one;
    run();
    best = std::min(best, one.seconds());
  }
  return best;
}

std::vector<std::string> texts_of(const Json& job) {
  return read_reports({job.at("reports").get<std::string>()}, {}, {.text = true}).texts;
}

Json tokenise(const Json& job) {
  const auto tokenizer = load_tokenizer(job.at("model").get<std::string>());
  const std::vector<std::string> texts = texts_of(job);
  std::vector<Encoding> encodings(texts.size());
  const double seconds = fastest([&] {
    parallel_for(std::ssize(texts), [&](std::int64_t i) { encodings[i] = tokenizer->encode(texts[i], SIZE_MAX); });
  });
  std::size_t tokens = 0;
  for (const Encoding& encoding : encodings) tokens += encoding.ids.size();
  return {{"seconds", seconds}, {"check", tokens}};
}

// Audits the thresholded scores, and then makes the cheapest changes that keep every rule.
Json repair(const Json& job) {
  const TextModel model = load_text_model(job.at("model").get<std::string>());
  const Matrix<float> own = predict(model, texts_of(job)).scores;
  Matrix<float> scores(0, own.columns());
  while (scores.rows() < job.at("count")) scores.append(own.row(scores.rows() % own.rows()));
  Json check;
  const double seconds = fastest([&] {
    const Audit audit = audit_rules(model.rules, model.labels, Decider(model, "none").decide(scores).labels);
    const LabelMatrix repaired = Decider(model, "all").decide(scores).labels;
    check = {audit.violations, std::ranges::count(repaired.values(), Truth::yes)};
  });
  return {{"seconds", seconds}, {"check", check}};
}

// For the peers: each state's successor under every assignment, with the last variable changing fastest.
Json transition_table(const Json& job) {
  const Automaton automaton = compile_knowledge(read_spec(job.at("spec").get<std::string>())).automaton;
  Json table;
  std::size_t assignments = 1;
  for (const Variable& variable : automaton.variables()) {
    table["sizes"].push_back(variable.values.size());
    assignments *= variable.values.size();
  }
  Assignment values(automaton.variables().size());
  for (State state = 0; state < automaton.states(); ++state) {
    table["accepting"].push_back(automaton.accepting(state));
    for (std::size_t index = 0; index < assignments; ++index) {
      for (std::size_t i = values.size(), rest = index; i-- > 0; rest /= automaton.variables()[i].values.size())
        values[i] = rest % automaton.variables()[i].values.size();
      table["next"][state].push_back(automaton.next(state, values));
    }
  }
  return table;
}

// Minus the log probability that each sequence is accepted, and its gradient.
Json filter_batch(const Json& job) {
  const Filter filter(compile_knowledge(read_spec(job.at("spec").get<std::string>())).automaton);
  Matrix<double> weights(0, filter.transitions().pass.weights());
  std::vector<Rows> sequences;
  for (const Json& sequence : job.at("weights")) {
    sequences.push_back({weights.rows(), weights.rows() + sequence.size()});
    for (const Json& step : sequence) weights.append(step.get<std::vector<double>>());
  }
  double loss = 0;
  const double seconds = fastest([&] {
    const Matrix<double> states = filtered(filter, weights, sequences);
    Matrix<double> slopes(states.rows(), states.columns());
    loss = 0;
    for (const Rows rows : sequences) {
      double accepted = 0;
      for (State state = 0; state < states.columns(); ++state)
        accepted += filter.automaton().accepting(state) ? states(rows.end - 1, state) : 0;
      for (State state = 0; state < states.columns(); ++state)
        slopes(rows.end - 1, state) = filter.automaton().accepting(state) ? -1 / accepted : 0;
      loss -= std::log(accepted);
    }
    filtered_back(filter, weights, sequences, slopes);
  });
  return {{"seconds", seconds}, {"check", loss}};
}

}  // namespace
}  // namespace interlock

int main(int argc, char** argv) try {
  using namespace interlock;
  if (argc != 2) throw InputError("usage: library_bench JOB.json");
  const std::map<std::string, Json (*)(const Json&)> works{
      {"tokenise", tokenise}, {"repair", repair}, {"table", transition_table}, {"filter", filter_batch}};
  const Json job = read_json(argv[1]);
  fmt::print("{}\n", works.at(job.at("work"))(job).dump());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
