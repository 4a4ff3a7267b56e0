#include "cli/groups.h"

namespace interlock::cli {

void add_trace_monitor(Command /*group*/) {}

}  // namespace interlock::cli
