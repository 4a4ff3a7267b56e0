#pragma once

#include <span>
#include <string>

#include "base/json.h"
#include "monitor/check/check.h"

namespace interlock {

Json check_json(const CheckedLog& log, std::span<const Variable> variables);

// As JSON on one line.
std::string violation_text(const Violation& violation, std::span<const Variable> variables);

}  // namespace interlock
