#include <fmt/ranges.h>

#include <algorithm>
#include <memory>
#include <nlohmann/json.hpp>

#include "cli/console.h"
#include "cli/formula_input.h"
#include "cli/groups.h"
#include "logic/syntax/scanner.h"
#include "monitor/check/results_json.h"

namespace interlock::cli {
namespace {

constexpr std::size_t kTracesExplained = 10;
constexpr std::size_t kEpisodesShown = 10;

struct Arguments {
  FormulaInput property;
  Path log;
  LogOptions reading;
  bool json = false;
};

// Rounding never makes a probability look certain.
std::string probability_text(double probability) {
  const std::string text = fmt::format("{:.6g}", probability);
  return text == "1" ? fmt::format("{}", probability) : text;
}

void print_summary(const std::vector<CheckedTrace>& traces) {
  std::vector<std::vector<std::string>> rows{{"trace", "steps", "missing", "episodes", "probability", "verdict"}};
  for (const CheckedTrace& trace : traces) {
    rows.push_back({trace.id.value_or(""), std::to_string(trace.steps), std::to_string(trace.missing),
                    std::to_string(trace.episodes.size()), probability_text(trace.verdicts.acceptance()),
                    std::string(to_string(trace.verdicts.likeliest()))});
  }
  if (!traces.front().id) {
    for (auto& row : rows) row.erase(row.begin());
  }
  print_table(rows);
}

void print_readings(const Trail& trail, std::span<const Variable> variables) {
  std::vector<std::vector<std::string>> rows{{"step"}};
  for (const Variable& variable : variables) rows.front().push_back(variable.name);
  for (std::size_t move = 0; move < trail.moves().size(); ++move) {
    auto& row = rows.emplace_back(1, std::to_string(trail.moves()[move].step));
    for (std::size_t i = 0; i < variables.size(); ++i) {
      const auto [value, missing, probability] = trail.readings(move)[i];
      row.push_back(variables[i].values[value]);
      if (probability < 1) row.back() += fmt::format(" ({})", missing ? "missing" : probability_text(probability));
    }
  }
  print_table(rows);
}

void print_findings(const CheckedTrace& trace, std::span<const Variable> variables) {
  fmt::print("\n{}", trace.id ? fmt::format("Trace {}\n", quote(*trace.id)) : "");
  if (trace.violation) {
    fmt::print("{} at step {} (line {}), with this left open: {}\nThe most probable readings that lead there:\n",
               trace.violation->for_good ? "Violated" : "Ends unfinished", trace.violation->step, trace.line,
               trace.violation->obligation);
    print_readings(trace.violation->readings, variables);
  }
  if (trace.violation && !trace.fails())
    fmt::print("Its probability is not under 0.5, so it does not fail the check.\n");
  if (trace.episodes.empty()) return;
  std::vector<std::string> spans;
  for (const auto& [start, end] : std::span(trace.episodes).first(std::min(trace.episodes.size(), kEpisodesShown))) {
    spans.push_back(start == end ? std::to_string(start) : fmt::format("{} to {}", start, end));
  }
  fmt::print("Episodes, by step: {}{}\n", fmt::join(spans, ", "), spans.size() < trace.episodes.size() ? ", ..." : "");
  if (trace.pending) fmt::print("Pending at the end: {}\n", *trace.pending);
}

void print_log(const CheckedLog& log, std::span<const Variable> variables) {
  print_summary(log.traces);
  std::size_t found = 0;
  for (const CheckedTrace& trace : log.traces) {
    if (trace.violation && ++found <= kTracesExplained) print_findings(trace, variables);
  }
  if (found > kTracesExplained) fmt::print("\n--json explains the other {}.\n", found - kTracesExplained);
}

Exit check(Arguments arguments) {
  // With -f, the one argument is the log.
  if (arguments.log.empty() && !arguments.property.file.empty()) {
    arguments.log = std::exchange(arguments.property.text, "");
  }
  if (arguments.log.empty()) throw InputError("give a formula, or -f FILE, and then the log");
  const Filter filter(arguments.property.automaton(arguments.property.formula()));
  const CheckedLog log = check_log(filter, arguments.log, arguments.reading);
  std::ranges::for_each(log.notes, console_progress().note);
  if (arguments.json) {
    print_json(check_json(log, filter.automaton().variables()));
  } else {
    print_log(log, filter.automaton().variables());
  }
  return std::ranges::any_of(log.traces, &CheckedTrace::fails) ? Exit::found : Exit::done;
}

}  // namespace

void add_ltl_check(Command group) {
  const auto given = std::make_shared<Arguments>();
  Command command = group.command("check", "Check logs against a property; exit with 1 if one probably breaks it",
                                  "interlock ltl check 'G(alarm -> F[0..3] reset)' log.csv");
  command.optional("FORMULA", given->property.text, "An LTLf formula, unless -f names a file")
      .optional("LOG", given->log, "A table with a row for each step and a column for each atom");
  given->property.add_options(command).options(given->reading).json(given->json).action([given] {
    return check(*given);
  });
}

}  // namespace interlock::cli
