#include "cli/text_export.h"

#include <memory>

namespace interlock::cli {

void add_text_export(Command text, const std::function<void(const ExportRequest&)>& action) {
  const auto request = std::make_shared<ExportRequest>();
  text.command("export", "Write a model's transformer as a folder that Transformers loads",
               "interlock text export model -o encoder")
      .required("MODEL", request->model, "The folder that `text train` wrote")
      .required("-o,--output", request->output, "The folder to write")
      .option("overwrite", request->overwrite, "Replace an export that is there")
      .json(request->json)
      .action([request, action] {
        action(*request);
        return Exit::done;
      });
}

}  // namespace interlock::cli
