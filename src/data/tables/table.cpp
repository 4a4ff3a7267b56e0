#include "data/tables/table.h"

#include <algorithm>

#include "data/tables/csv.h"
#include "data/tables/json_lines.h"
#include "data/tables/xlsx.h"

namespace interlock {

std::optional<std::string_view> Table::take_filled_line(Input& input) {
  for (;;) {
    where_.line = input.line();
    const std::optional<std::string_view> line = input.take_line();
    if (!line || !trimmed(*line).empty()) return line;
    notes_.count("skipped as empty", where_.line);
  }
}

std::unique_ptr<Table> open_table(Input input, const TableOptions& options, const HeaderHint& header) {
  const std::string_view start = trimmed(input.window());
  if (start.starts_with("\xd0\xcf\x11\xe0")) {
    throw InputError(Location{input.name()}, "this is an old or encrypted Excel workbook; save it as .xlsx or CSV");
  }
  if (start.starts_with('[') && trimmed(start.substr(1)).starts_with('{')) {
    throw InputError(Location{input.name()}, "this is a JSON list; write one object a line, as `jq -c '.[]'` does");
  }
  if (input.is_zip()) return open_xlsx(std::move(input), options.sheet, header);
  // With an object on the second line, the first is a stray one and will be named as such.
  const std::string_view second = trimmed(start.substr(std::min(start.find('\n'), start.size())));
  if (start.starts_with('{') || (second.starts_with("{\"") && start.find('"') > start.find('\n')))
    return open_json_lines(std::move(input));
  return open_csv(std::move(input), options.separator, header);
}

std::unique_ptr<Table> open_table(const Path& path, const TableOptions& options, const HeaderHint& header) {
  return open_table(Input(path, options.encoding), options, header);
}

}  // namespace interlock
