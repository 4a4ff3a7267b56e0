#pragma once

#include "cli/text_commands.h"

namespace interlock::cli {

TextActions text_actions();

}  // namespace interlock::cli
