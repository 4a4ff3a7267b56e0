#include "cli/groups.h"

namespace interlock::cli {

void add_ltl_check(Command /*group*/) {}

}  // namespace interlock::cli
