#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "base/files.h"
#include "base/labels.h"

namespace interlock {

// Gives labels readable names. Several labels may get the same one, which merges them.
class ReadableNames {
 public:
  // The label's readable name, or the label itself.
  std::string operator()(std::string_view label) const;
  // A model's labels. Throws an InputError if two get one name, since each has a score and a threshold of its own.
  LabelNames of_model(const LabelNames& labels) const;

 private:
  friend ReadableNames read_label_names(const Path& path);

  std::unordered_map<std::string, std::string> names_;  // By the label's id.
};

// Reads a table of two columns, label and name, with or without a header. The ids 7, 07, class7 and class07 are one.
// An empty path renames nothing.
ReadableNames read_label_names(const Path& path);

}  // namespace interlock
