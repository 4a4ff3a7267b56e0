#include <algorithm>
#include <memory>
#include <nlohmann/json.hpp>

#include "cli/console.h"
#include "cli/formula_input.h"
#include "cli/groups.h"
#include "cli/page_file.h"
#include "logic/syntax/scanner.h"
#include "monitor/check/details.h"
#include "monitor/check/results_json.h"
#include "pages/pages.h"

namespace interlock::cli {
namespace {

constexpr std::size_t kTracesExplained = 10;
constexpr std::size_t kEpisodesShown = 10;

struct Arguments {
  FormulaInput property;
  Path log;
  LogOptions reading;
  PageFile page;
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

void print_readings(const Trail& trail, const Property& property) {
  const std::vector<Variable>& variables = property.automaton().variables();
  std::vector<std::vector<std::string>> rows{{"step"}};
  for (const Trail::Move& move : trail.moves()) rows.push_back({std::to_string(move.step)});
  for (std::size_t i = 0; i < variables.size(); ++i) {
    if (!property.is_read(i)) continue;
    rows.front().push_back(variables[i].name);
    for (std::size_t move = 0; move < trail.moves().size(); ++move) {
      const auto [value, missing, probability] = trail.readings(move)[i];
      std::string& cell = rows[move + 1].emplace_back(variables[i].values[value]);
      if (probability < 1) cell += fmt::format(" ({})", missing ? "missing" : probability_text(probability));
    }
  }
  print_table(rows);
}

void print_episodes(const CheckedTrace& trace, const Property& property) {
  const bool has_times = !trace.rows.front().start_time.empty();
  std::vector<std::vector<std::string>> table{{"from step", "to step", "line"}};
  if (has_times) table.front().insert(table.front().end(), {"from", "to"});
  for (const Property::Input& input : property.inputs()) table.front().push_back(input.name);
  for (std::size_t i = 0; i < std::min(trace.episodes.size(), kEpisodesShown); ++i) {
    const auto& [line, start_time, end_time, readings, ranges] = trace.rows[i];
    table.push_back(
        {std::to_string(trace.episodes[i].start), std::to_string(trace.episodes[i].end), std::to_string(line)});
    if (has_times) table.back().insert(table.back().end(), {start_time, end_time});
    for (std::size_t input = 0; input < readings.size(); ++input) {
      const auto& range = ranges[input];
      table.back().push_back(range && range->first < range->second
                                 ? fmt::format("{} to {}", range->first, range->second)
                                 : readings[input]);
    }
  }
  fmt::print("Episodes:\n");
  print_table(table);
  if (trace.episodes.size() > kEpisodesShown)
    fmt::print("--json lists the other {}.\n", trace.episodes.size() - kEpisodesShown);
}

void print_findings(const CheckedTrace& trace, const Property& property) {
  fmt::print("\n{}", trace.id ? fmt::format("Trace {}\n", quote(*trace.id)) : "");
  if (trace.violation) {
    fmt::print("{} at step {} (line {}), with this left open: {}\nThe most probable readings that lead there:\n",
               trace.violation->for_good ? "Violated" : "Ends unfinished", trace.violation->step, trace.line,
               trace.violation->obligation);
    print_readings(trace.violation->readings, property);
  }
  if (trace.violation && !trace.fails())
    fmt::print("Its probability is not under 0.5, so it does not fail the check.\n");
  if (trace.fails() && trace.episodes.empty() && !trace.pending)
    fmt::print("No step raised the alarm: it fails only by missing readings, or by doubt that adds up.\n");
  if (!trace.episodes.empty()) print_episodes(trace, property);
  std::uint64_t unchecked = 0;
  for (const auto& [start, end] : trace.unchecked) unchecked += end - start + 1;
  if (unchecked > 0) {
    fmt::print("Steps that could not be checked for missing readings: {}, the first being {}.\n", unchecked,
               trace.unchecked.front().start);
  }
  if (trace.pending) fmt::print("Pending at the end: {}\n", *trace.pending);
}

void print_log(const CheckedLog& log) {
  print_summary(log.traces);
  std::size_t found = 0;
  for (const CheckedTrace& trace : log.traces) {
    const bool has_findings = trace.violation || !trace.episodes.empty() || !trace.unchecked.empty();
    if (has_findings && ++found <= kTracesExplained) print_findings(trace, log.property);
  }
  if (found > kTracesExplained) fmt::print("\n--json explains the other {}.\n", found - kTracesExplained);
}

Exit check(Arguments arguments) {
  // With -f, the one argument is the log.
  if (arguments.log.empty() && !arguments.property.file.empty()) {
    arguments.log = std::exchange(arguments.property.text, "");
  }
  if (arguments.log.empty()) throw InputError("give a formula, or -f FILE, and then the log");
  arguments.page.check({arguments.log, arguments.property.file});
  const Formula formula = arguments.property.formula();
  const CheckedLog log =
      within_budget([&] { return check_log(formula, arguments.property.options(), arguments.log, arguments.reading); });
  std::ranges::for_each(log.notes, console_progress().note);
  if (arguments.page.wanted()) {
    arguments.page.write(log_page(check_details(log, formula, arguments.log, arguments.reading),
                                  {{"Log", file_names({arguments.log})}}));
  }
  if (arguments.json) {
    print_json(check_json(log));
  } else {
    print_log(log);
  }
  return std::ranges::any_of(log.traces, &CheckedTrace::fails) ? Exit::found : Exit::done;
}

}  // namespace

void add_ltl_check(Command group) {
  const auto given = std::make_shared<Arguments>();
  Command command = group.command("check", "Check logs against a property; exit with 1 if one probably breaks it",
                                  "interlock ltl check 'G(alarm -> F[0..3] reset)' log.csv");
  command.optional("FORMULA", given->property.text, "An LTLf formula, unless -f names a file")
      .optional("LOG", given->log, "A table with a row for each step and a column for each reading");
  given->property.add_options(command).options(given->reading).options(given->page).json(given->json).action([given] {
    return check(*given);
  });
}

}  // namespace interlock::cli
