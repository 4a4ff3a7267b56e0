#include "cli/groups.h"

namespace interlock::cli {

void add_data_commands(Command program) { program.group("data", ""); }

}  // namespace interlock::cli
