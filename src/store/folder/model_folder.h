#pragma once

#include <functional>
#include <string_view>

#include "base/files.h"
#include "base/json.h"

// A model is a folder of files, and a `manifest.json` that describes them and holds their hashes.
namespace interlock {

enum class Overwrite : bool { no, yes };

// Throws the InputError that write_model would, so that a long run fails before it starts. Makes missing parents.
// The folder must be new or empty. With Overwrite::yes it may also hold an earlier model.
void check_model_target(const Path& folder, Overwrite overwrite);

// `write_files` fills a staging folder, which then takes the place of `folder` in one step: whatever happens,
// `folder` is a whole model, the old or the new. Files that a user put in the old model's folder stay there.
// If the place turns out to be taken, the new model is left beside it and the error says where.
void write_model(const Path& folder, Overwrite overwrite, std::string_view kind, const Json& contents,
                 const std::function<void(const Path& staging)>& write_files);

// The `contents` that were written, once the format version, the kind and every hash are checked.
// Hashes reveal damage, not forgery: the caller still checks the types and sizes of what it reads.
Json read_model(const Path& folder, std::string_view kind);

}  // namespace interlock
