#pragma once

#include "data/tables/table.h"

// Mulan's ARFF files, whose features say which words a report has.
namespace interlock {

// The one column of such a table that is no label: the names of a row's features, each as often as it counts.
inline constexpr std::string_view kFeaturesColumn = "ARFF features";

// Throws an InputError unless both or neither of a model and its input are of such features.
void require_same_kind(bool model_has_features, bool input_has_features);

bool is_arff(const Input& input);

// `labels` names the attributes that are labels. If it is empty, Mulan's XML file beside this one does.
std::unique_ptr<Table> open_arff(Input input, std::vector<std::string> labels);

}  // namespace interlock
