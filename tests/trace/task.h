#pragma once

#include "support/support.h"
#include "trace/classes.h"
#include "trace/data/sequence_file.h"

namespace interlock::test {

// Two sensors with three values each.
inline std::string sensors_spec(const std::string& formula,
                                const std::string& predicates = "{'p(A)': A = 1, 'q(B)': B = 2}") {
  return fmt::format(
      "formula: '{}'\npredicates: {}\ntypes: {{tone: {{0: t/0, 1: t/1, 2: t/2}}}}\ndomains: {{A: tone, B: tone}}\n"
      "length: [3, 6]\nsplits: {{train: {{path: a, samples: 80}}, val: {{path: b, samples: 20}}, test: {{path: c, "
      "samples: 40}}}}\n",
      formula, predicates);
}

// A spec, and a folder in which the files x, y and z exist.
struct Task : Scratch {
  explicit Task(const std::string& text = sensors_spec("G(p(A) -> F q(B))"))
      : spec(read_spec(write("spec.yml", text))) {
    for (const char* name : {"x", "y", "z"}) write(name, "");
  }

  Sequences read(const std::string& table, Levels levels = kAllLevels) const {
    return read_sequences(write("table.csv", table), {spec, knowledge, levels}, {});
  }

  const Spec spec;
  const Knowledge knowledge = compile_knowledge(spec);
  const Classes classes = find_classes(spec, knowledge, std::vector(spec.variables.size(), true));
};

}  // namespace interlock::test
