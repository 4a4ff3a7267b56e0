#include "cli/groups.h"

namespace interlock::cli {

void add_ltl_compile(Command /*group*/) {}

}  // namespace interlock::cli
