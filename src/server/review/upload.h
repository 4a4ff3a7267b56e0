#pragma once

#include "data/reports/reports.h"

namespace interlock::server {

// Reads the bytes as a file of reports, without putting them on a disk. Errors and notes call the file `name`.
Reports read_upload(std::string_view bytes, const std::string& name, const ReadOptions& options);

}  // namespace interlock::server
