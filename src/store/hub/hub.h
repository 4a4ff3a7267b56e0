#pragma once

#include <string>
#include <vector>

#include "base/files.h"
#include "base/progress.h"

namespace interlock {

struct Pretrained {
  Path folder;           // Has every required file, and the optional ones that the model has.
  std::string revision;  // The commit that they all come from. Empty for a local folder.
};

// `name` is a local folder, or a model on the Hugging Face Hub: `owner/model` or `owner/model@revision`.
// Downloads go to the cache that the Python tools use. A model that is there needs no request.
Pretrained fetch_pretrained(const std::string& name, const std::vector<std::string>& required,
                            const std::vector<std::string>& optional, const Progress& progress);

}  // namespace interlock
