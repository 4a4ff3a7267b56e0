#include "cli/groups.h"

namespace interlock::cli {

void add_rules_commands(Command program) { program.group("rules", ""); }

}  // namespace interlock::cli
