#include "monitor/check/find_column.h"

#include "data/reports/columns.h"
#include "logic/syntax/scanner.h"

namespace interlock {

std::optional<std::size_t> find_column(const Table& table, const std::string& name) {
  const std::vector<std::size_t> found = find_columns(table.columns(), name);
  if (found.size() > 1) {
    throw InputError(Location{table.where().file}, "columns {} and {} are both named {}; rename one", found[0] + 1,
                     found[1] + 1, quote(name));
  }
  return found.empty() ? std::nullopt : std::optional(found.front());
}

}  // namespace interlock
