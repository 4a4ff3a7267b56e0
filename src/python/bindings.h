#pragma once

#include "python/convert.h"

// The parts of interlock._logic. The package wraps them, and documents them.
namespace interlock::python {

// Each adds the keywords of its structs of options to `keywords`.
void bind_rules(nb::module_& module, nb::dict& keywords);
void bind_temporal(nb::module_& module, nb::dict& keywords);

}  // namespace interlock::python
