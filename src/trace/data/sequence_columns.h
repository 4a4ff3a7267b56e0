#pragma once

#include "trace/data/sequence_file.h"

namespace interlock {

// Where a table of sequences has what, less the annotations that are not wanted.
struct SequenceColumns {
  using Column = std::optional<std::size_t>;

  Column id, time, accepted, state;
  std::vector<Column> stimuli, values;  // By variable.
  std::vector<Column> predicates;
  std::vector<bool> is_reading;  // By variable: whether its value is input, rather than annotation.
};

// The names that such a table's header may have.
HeaderHint sequence_header(const SequenceReading& reading);

// Throws an InputError if a variable that is input has no column. Remarks on the columns that it does not know.
SequenceColumns find_sequence_columns(Table& table, const SequenceReading& reading);

}  // namespace interlock
