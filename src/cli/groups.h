#pragma once

#include "cli/command.h"

namespace interlock::cli {

void add_data_commands(Command program);
void add_rules_commands(Command program);

// Each of these takes its group, `ltl` or `trace`.
void add_ltl_compile(Command group);
void add_ltl_check(Command group);
void add_ltl_learn(Command group);
void add_trace_generate(Command group);

}  // namespace interlock::cli
