#pragma once

#include <memory>
#include <string>

#include "data/tables/table.h"

namespace interlock {

// An empty `sheet` means the visible one whose header holds most of the hinted names. A tie is refused.
std::unique_ptr<Table> open_xlsx(Input input, const std::string& sheet, const HeaderHint& header);

}  // namespace interlock
