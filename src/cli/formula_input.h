#pragma once

#include <string>

#include "cli/command.h"
#include "logic/automata/compile.h"

namespace interlock::cli {

// A formula from the command line or from a file, and how to read and compile it.
struct FormulaInput {
  std::string text;  // The command binds this itself, as FORMULA or as --formula.
  Path file;
  std::string syntax = "interlock";
  std::string empty = "accept";
  CompileOptions budget;

  // Adds -f, --syntax, --empty, --max-states and --max-nodes.
  Command& add_options(Command& command);

  bool given() const { return !text.empty() || !file.empty(); }
  // Throws an InputError unless exactly one of `text` and `file` is given.
  Formula formula() const;
  CompileOptions options() const;
};

// What `compiling` gives. A refusal names the options that raise the budget.
auto within_budget(auto&& compiling) {
  try {
    return compiling();
  } catch (const OverBudget& refusal) {
    throw OverBudget("{}; split the property into several, or raise --max-states or --max-nodes", refusal.what());
  }
}

}  // namespace interlock::cli
