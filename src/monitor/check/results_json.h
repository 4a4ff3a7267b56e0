#pragma once

#include <string>

#include "base/json.h"
#include "monitor/check/check.h"

namespace interlock {

Json check_json(const CheckedLog& log);

// As JSON on one line.
std::string violation_text(const Violation& violation, const Property& property);

}  // namespace interlock
