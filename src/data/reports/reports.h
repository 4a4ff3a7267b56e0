#pragma once

#include <string>
#include <vector>

#include "base/files.h"
#include "base/labels.h"

namespace interlock {

// How to read files that are not recognised without help.
struct ReadOptions {
  std::vector<std::string> text;
  std::vector<std::string> labels;
  std::string id;
  Path names;

  void describe(auto&& option) {
    option("text", text, "A column that holds the report's text; repeat it to join several");
    option("labels", labels, "A column that holds labels; repeat it for several");
    option("id", id, "The column that identifies a report");
    option("names", names, "A table that gives label ids readable names");
  }
};

// What the caller cannot do without. A file that lacks it is refused.
struct Needs {
  bool text = false;
  bool labels = false;
};

// Reports from one or more files, without repeats.
struct Reports {
  std::vector<std::string> ids;
  std::vector<std::string> texts;  // Empty strings where a file has labels only.
  LabelNames names;
  LabelMatrix labels;
  // For the user: each kind of row that was skipped or merged, with how many and where. No report's text.
  std::vector<std::string> notes;

  std::size_t size() const { return ids.size(); }

  // The labels with the columns `wanted`. One that these files never name is `no` for a report whose label list
  // could have held it, and `unknown` where it could not (no such 0/1 column, a blank or absent Result).
  LabelMatrix labels_as(const LabelNames& wanted) const;
};

Reports read_reports(const std::vector<Path>& files, const ReadOptions& options, Needs needs);

}  // namespace interlock
