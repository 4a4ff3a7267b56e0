#pragma once

#include "data/tables/table.h"

namespace interlock {

// The one column that a user means by `name`, if there is any. Throws an InputError if there are two.
std::optional<std::size_t> find_column(const Table& table, const std::string& name);

}  // namespace interlock
