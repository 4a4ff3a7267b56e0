#include "cli/groups.h"

namespace interlock::cli {

void add_trace_generate(Command /*group*/) {}

}  // namespace interlock::cli
