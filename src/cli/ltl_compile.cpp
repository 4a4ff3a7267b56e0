#include <fmt/ranges.h>

#include <memory>
#include <nlohmann/json.hpp>

#include "cli/console.h"
#include "cli/formula_input.h"
#include "cli/groups.h"
#include "cli/page_file.h"
#include "logic/automata/formats.h"
#include "logic/automata/outline.h"
#include "logic/automata/paths.h"
#include "logic/automata/ticks.h"
#include "logic/syntax/temporal.h"
#include "pages/pages.h"

namespace interlock::cli {
namespace {

constexpr std::size_t kStepsShown = 30;

struct Arguments {
  FormulaInput input;
  std::string format = "text";
  std::optional<bool> edges;
  PageFile page;
  bool json = false;
};

struct Compiled {
  Formula formula;
  Automaton automaton;
  std::optional<Trace> satisfying = shortest_trace(automaton, true);
  std::optional<Trace> violating = shortest_trace(automaton, false);

  bool only_empty() const { return !satisfying && holds_on_empty_trace(formula); }
};

std::vector<std::string> true_atoms(const Automaton& automaton, const Assignment& step) {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < step.size(); ++i) {
    if (step[i] != 0) names.push_back(automaton.variables()[i].name);
  }
  return names;
}

Json trace_json(const Automaton& automaton, const std::optional<Trace>& trace) {
  if (!trace) return nullptr;
  Json steps = Json::array();
  for (const Assignment& step : *trace) steps.push_back(true_atoms(automaton, step));
  return steps;
}

Json to_json(const Compiled& compiled, bool with_edges) {
  const Automaton& automaton = compiled.automaton;
  Json json{{"states", automaton.states()},
            {"atoms", true_atoms(automaton, Assignment(automaton.variables().size(), 1))},
            {"satisfiable", compiled.satisfying.has_value()},
            {"always_true", !compiled.violating},
            {"only_empty", compiled.only_empty()},
            {"satisfying", trace_json(automaton, compiled.satisfying)},
            {"violating", trace_json(automaton, compiled.violating)}};
  if (!with_edges) return json;
  Json edges = Json::array();
  for (const Edge& edge : all_edges(automaton)) {
    edges.push_back({{"from", edge.from}, {"to", edge.to}, {"guard", to_ltlf(edge.guard)}});
  }
  json["initial"] = Automaton::kInitial;
  for (const char* key : {"accepting", "verdicts", "obligations"}) json[key] = Json::array();
  for (State state = 0; state < automaton.states(); ++state) {
    if (automaton.accepting(state)) json["accepting"].push_back(state);
    json["verdicts"].push_back(to_string(automaton.verdict(state)));
    json["obligations"].push_back(automaton.obligation(state));
  }
  json["edges"] = std::move(edges);
  return json;
}

// The true atoms of each step, as in `{alarm} {} x 3 {reset}`.
void print_trace(std::string_view kind, const Automaton& automaton, const std::optional<Trace>& trace) {
  if (!trace) return;
  std::vector<std::string> runs;
  auto step = trace->begin();
  while (step != trace->end() && runs.size() < kStepsShown) {
    const auto end = std::find_if(step, trace->end(), [&](const Assignment& other) { return other != *step; });
    std::vector<std::string> names = true_atoms(automaton, *step);
    for (std::string& name : names) name = to_ltlf(atom(name));
    runs.push_back(
        fmt::format("{{{}}}{}", fmt::join(names, ", "), end - step > 1 ? fmt::format("x{}", end - step) : ""));
    step = end;
  }
  if (step != trace->end()) runs.push_back(fmt::format("and {} more steps, which --json lists", trace->end() - step));
  fmt::print("shortest {} trace: {}\n", kind, fmt::join(runs, " "));
}

std::string listing(const Automaton& automaton) {
  std::string text;
  State listed = 0;
  for (const Edge& edge : all_edges(automaton)) {
    if (edge.from == listed) {
      std::string verdict(to_string(automaton.verdict(listed)));
      std::ranges::replace(verdict, '_', ' ');
      text += fmt::format("\nstate {}, {}: {}\n", listed, verdict, automaton.obligation(listed));
      ++listed;
    }
    text += fmt::format("  to {} on {}\n", edge.to, to_ltlf(edge.guard));
  }
  return text;
}

// Nothing, unless it fits on a few screens.
std::optional<std::string> short_listing(const Automaton& automaton) {
  constexpr std::size_t kEdges = 100;
  constexpr std::size_t kNodes = 2000;
  constexpr std::size_t kBytes = 8000;
  if (automaton.transitions().node_count() > kNodes || has_more_edges(automaton, kEdges)) return std::nullopt;
  try {
    std::string text = listing(automaton);
    return text.size() <= kBytes ? std::optional(std::move(text)) : std::nullopt;
  } catch (const OverBudget&) {
    return std::nullopt;
  }
}

void print_text(const Compiled& compiled, std::optional<bool> edges) {
  const Automaton& automaton = compiled.automaton;
  const auto count = [](std::size_t n, const char* noun) { return fmt::format("{} {}{}", n, noun, n == 1 ? "" : "s"); };
  fmt::print("{} over {}\n", count(automaton.states(), "state"), count(automaton.variables().size(), "atom"));
  if (compiled.only_empty()) {
    fmt::print("The property holds only on the empty trace: every trace with a step violates it.\n");
  } else if (!compiled.satisfying) {
    fmt::print("The property is unsatisfiable: every trace violates it.\n");
  } else if (!compiled.violating) {
    fmt::print("The property is always true: no trace with a step violates it.\n");
  }
  print_trace("satisfying", automaton, compiled.satisfying);
  print_trace("violating", automaton, compiled.violating);
  if (edges == true) fmt::print("{}", listing(automaton));
  if (!edges) fmt::print("{}", short_listing(automaton).value_or("--edges lists the states and their edges.\n"));
}

void write_page(const Arguments& arguments, const Compiled& compiled) {
  Json details = to_json(compiled, false);
  details["formula"] = to_ltlf(compiled.formula);
  details["automaton"] = outline_json(compiled.automaton);
  PageSources sources;
  if (!arguments.input.file.empty()) sources.emplace_back("Property", file_names({arguments.input.file}));
  if (const TimeBounds times = time_bounds(compiled.formula); times.any()) details["tick"] = to_string(times.divisor);
  arguments.page.write(property_page(details, sources));
}

Exit run(const Arguments& arguments) {
  const std::string& format = arguments.format;
  if (format != "text" && format != "dot" && format != "hoa" && format != "json") {
    throw InputError("--format must be text, dot, hoa or json");
  }
  if (arguments.json && (format == "dot" || format == "hoa")) throw InputError("choose --json or --format {}", format);
  arguments.page.check({arguments.input.file});
  Formula formula = arguments.input.formula();
  Automaton automaton = within_budget([&] { return compile(formula, arguments.input.options()); });
  bool compares = false;
  for_each_atom(formula, [&](const Formula& leaf) { compares = compares || leaf.comparison != nullptr; });
  if (compares)
    console_progress().note(
        "each comparison is an atom of its own here; checks and monitors take those of a column jointly");
  if (const TimeBounds times = time_bounds(formula); times.any())
    console_progress().note(
        fmt::format("where {} holds, {} passes and no step is read", kTickAtom, to_string(times.divisor)));
  if (arguments.page.wanted()) write_page(arguments, {formula, automaton});
  if (format == "dot" || format == "hoa") {
    fmt::print("{}", format == "dot" ? to_dot(automaton) : to_hoa(automaton));
  } else if (arguments.json || format == "json") {
    print_json(to_json({std::move(formula), std::move(automaton)}, arguments.edges.value_or(false)));
  } else {
    print_text({std::move(formula), std::move(automaton)}, arguments.edges);
  }
  return Exit::done;
}

}  // namespace

void add_ltl_compile(Command group) {
  const auto given = std::make_shared<Arguments>();
  Command command = group.command("compile", "Show a property's minimal automaton, and traces that keep and break it",
                                  "interlock ltl compile 'G(alarm -> F[0..3] reset)'");
  command.optional("FORMULA", given->input.text, "An LTLf formula");
  given->input.add_options(command)
      .option("format", given->format, "text, dot, hoa or json")
      .option("edges", given->edges, "List the states and edges; the text of a small automaton does so unasked")
      .options(given->page)
      .json(given->json)
      .action([given] { return run(*given); });
}

}  // namespace interlock::cli
