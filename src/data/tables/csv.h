#pragma once

#include <memory>
#include <string>

#include "data/tables/table.h"

namespace interlock {

// An empty `separator` is taken from Excel's "sep=" line, or else is the comma, semicolon, tab or pipe that fits best.
std::unique_ptr<Table> open_csv(Input input, const std::string& separator, const HeaderHint& header);

}  // namespace interlock
