#pragma once

#include <functional>

#include "logic/diagram/builder.h"
#include "logic/syntax/formula.h"

namespace interlock {

// A Boolean formula as a condition. `leaf` gives that of each atom, and of anything else that is no connective.
NodeId condition_of(const Formula& formula, DiagramBuilder& builder, const std::function<NodeId(const Formula&)>& leaf);

}  // namespace interlock
