#pragma once

#include "data/reports/reports.h"

namespace interlock::server {

// The ids and texts in a file's bytes, which are put on no disk. Errors and notes call the file `name`.
// Throws a Refusal with 413 if there are too many.
Reports read_upload(std::string_view bytes, const std::string& name, const ReadOptions& options);

}  // namespace interlock::server
