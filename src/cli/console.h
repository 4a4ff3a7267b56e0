#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "base/progress.h"

namespace interlock::cli {

// One JSON value and a line end, on standard output.
void print_json(const Json& value);

// Aligned columns on standard output; the first row is the header. Columns of figures align to the right.
// Control characters in a cell are replaced, so a user's text cannot drive the terminal.
void print_table(const std::vector<std::vector<std::string>>& rows);

// Notes and a progress bar with the time left, on standard error. Away from a terminal, a line every half minute.
Progress console_progress();

}  // namespace interlock::cli
