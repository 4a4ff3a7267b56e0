#pragma once

#include "trace/data/sequence_options.h"
#include "trace/data/sequences.h"

namespace interlock {

// What a table of sequences is read for.
struct SequenceReading {
  const Spec& spec;
  const Knowledge& knowledge;
  Levels levels = kAllLevels;  // The other annotations are not read.
  // By variable: whether it must have stimuli. If this is empty, the spec and the columns decide.
  std::vector<bool> perceived;
  Path usual_root;  // Where the paths start if no folder is named and the files are not beside the table.
};

// `source` itself if it is a file, or its sequence_SPLIT.csv.
Path sequence_file(const Path& source, const std::string& split);

Sequences read_sequences(const Path& path, const SequenceReading& reading, const SequenceOptions& options,
                         const Progress& progress = {});

}  // namespace interlock
