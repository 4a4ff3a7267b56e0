#include "cli/formula_input.h"

#include "logic/syntax/temporal.h"

namespace interlock::cli {

Command& FormulaInput::add_options(Command& command) {
  return command.optional("-f,--file", file, "A file that holds the formula")
      .option("syntax", syntax, "Whose reading of the formula applies: interlock, spot or flloat")
      .option("empty", empty, "The verdict on a trace with no step: accept or reject")
      .option("max_states", budget.max_states, "Give up past this many automaton states")
      .option("max_nodes", budget.max_nodes, "Give up past this many decision diagram nodes");
}

Formula FormulaInput::formula() const {
  constexpr std::size_t kMaxBytes = std::size_t{4} << 20;
  if (text.empty() == file.empty()) throw InputError("give a formula, or a file that holds one with -f, but not both");
  if (file.empty()) return parse_formula(text, {.syntax = syntax_named(syntax)});
  return parse_formula(read_file(file, kMaxBytes), {.syntax = syntax_named(syntax), .file = file.string()});
}

CompileOptions FormulaInput::options() const {
  if (empty != "accept" && empty != "reject") throw InputError("--empty must be accept or reject");
  CompileOptions chosen = budget;
  chosen.empty = empty == "accept" ? EmptyTrace::accept : EmptyTrace::reject;
  return chosen;
}

Automaton FormulaInput::automaton(const Formula& property) const {
  try {
    return compile(property, options());
  } catch (const OverBudget& refusal) {
    throw OverBudget("{}; split the property into several, or raise --max-states or --max-nodes", refusal.what());
  }
}

}  // namespace interlock::cli
