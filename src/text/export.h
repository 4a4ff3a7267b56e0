#pragma once

#include "base/json.h"
#include "store/folder/model_folder.h"

namespace interlock {

// Writes a model's fine-tuned transformer as a folder for Transformers. Returns what its manifest holds: `loader`,
// the class that loads it; `labels`, `max_tokens`, `window`; and `whole`, false if the model has n-grams too.
// Throws an InputError if the model has no transformer. `Overwrite::yes` replaces only an earlier export.
Json export_encoder(const Path& model, const Path& folder, Overwrite overwrite);

}  // namespace interlock
