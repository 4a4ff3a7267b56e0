#pragma once

#include <string>
#include <vector>

#include "data/tables/table.h"
#include "logic/learn/sample.h"

namespace interlock {

struct ExampleOptions {
  std::string trace;
  std::string label;
  std::vector<std::string> atoms;
  TableOptions table;

  void describe(auto&& option) {
    option("trace", trace, "The column that says which trace a row belongs to; by default \"trace\"");
    option("label", label, "The column that says whether a trace is accepted; by default \"label\" or \"accepted\"");
    option("atoms", atoms, "The columns to use; by default all that hold truth values");
    table.describe(option);
  }
};

struct ExampleFile {
  TraceSample sample;
  std::vector<std::string> ids;    // By trace: its name in a table, or its line in a .trace file.
  std::vector<std::size_t> lines;  // By trace, where it starts.
  std::string operators;           // Those that a .trace file lists.
  std::vector<std::string> notes;
};

// A table with a row for each step, as `check_log` reads. Without a column of labels, every trace is accepted.
ExampleFile read_example_table(Input input, const ExampleOptions& options);

// Scarlet's format: accepted traces, rejected traces, operators and atoms, in sections that `---` divides.
ExampleFile read_trace_file(Input input);

// Either of those, told apart by the first line. The sample is valid, or this throws an InputError.
ExampleFile read_examples(const Path& path, const ExampleOptions& options = {});

}  // namespace interlock
