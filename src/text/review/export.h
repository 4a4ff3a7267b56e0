#pragma once

#include "base/json.h"
#include "text/review/log.h"

namespace interlock {

enum class ExportFormat { json_lines, csv };

// From a name that ends in .jsonl or .csv. Throws an InputError for any other.
ExportFormat export_format(const Path& file);

struct ReviewExport {
  std::string bytes;
  std::size_t documents = 0;
};

// The reviewed reports as training data, in the order of their decisions: id, text, labels, reviewed_by, reviewed_at,
// sample and model_labels. It holds no answer of the model's, and no cell of the CSV is a formula.
ReviewExport export_reviews(const ReviewLog& log, ExportFormat format, std::string_view sample = "all");

Json to_json(const ReviewCounts& counts);

}  // namespace interlock
