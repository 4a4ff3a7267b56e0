#pragma once

#include "cli/command.h"

namespace interlock::cli {

struct ExportRequest {
  Path model;
  Path output;
  bool overwrite = false;
  bool json = false;
};

void add_text_export(Command text, const std::function<void(const ExportRequest&)>& action);

// The action, in the program that has libtorch.
void export_text(const ExportRequest& request);

}  // namespace interlock::cli
