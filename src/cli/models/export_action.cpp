#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/console.h"
#include "cli/text_export.h"
#include "text/export.h"

namespace interlock::cli {

void export_text(const ExportRequest& request) {
  const Json written =
      export_encoder(request.model, request.output, request.overwrite ? Overwrite::yes : Overwrite::no);
  if (written["whole"] == false)
    console_progress().note("The model blends this transformer with n-grams, which are not exported.");
  if (request.json) return print_json(written);
  fmt::print("Wrote {}, which Transformers' {} loads.\n", request.output.string(),
             written["loader"].get<std::string>());
}

}  // namespace interlock::cli
