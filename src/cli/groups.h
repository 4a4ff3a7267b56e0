#pragma once

#include "cli/command.h"

namespace interlock::cli {

void add_data_commands(Command program);
void add_rules_commands(Command program);

}  // namespace interlock::cli
