#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "base/random.h"
#include "data/specs/spec.h"

namespace interlock {

// The images and sounds that each split may use for each value. Splits that share a folder, by whatever path, get
// disjoint parts of it, in proportion to their numbers of samples.
class Stimuli {
 public:
  struct Pool {
    std::string folder;  // From the root, with a slash at its end.
    std::vector<std::string> files;
  };

  // Throws an InputError for a folder that is missing, or holds fewer files than it has splits.
  Stimuli(const Spec& spec, const Path& root, const Random& random);

  // `value` is of a type with stimuli that a variable has in that split.
  const Pool& pool(std::size_t split, const Spec::Value& value) const { return pools_.at({split, value.folder}); }

 private:
  std::map<std::pair<std::size_t, std::string>, Pool> pools_;
};

}  // namespace interlock
