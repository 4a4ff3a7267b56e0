#include "trace/data/sequence_columns.h"

#include <algorithm>
#include <set>

#include "data/reports/columns.h"
#include "logic/syntax/scanner.h"
#include "monitor/check/find_column.h"

namespace interlock {
namespace {

using Names = std::vector<std::string>;

Names id_names() { return {"seq_id", "sequence", "sequence_id", "trace"}; }

Names stimulus_names(const Spec::Variable& variable) {
  return {"img_" + variable.stream, "file_" + variable.stream, "img_" + variable.name, "file_" + variable.name};
}

Names value_names(const Spec::Variable& variable) { return {"var_" + variable.stream, "var_" + variable.name}; }

class Finder {
 public:
  explicit Finder(Table& table) : table_(table) {}

  // The column with the first of these names that any has.
  SequenceColumns::Column operator()(const Names& names) {
    for (const std::string& name : names) {
      const SequenceColumns::Column found = find_column(table_, name);
      if (!found) continue;
      if (!used_.insert(*found).second) {
        throw InputError(Location{table_.where().file}, "the column {} could stand for two things; rename it",
                         quote(table_.columns()[*found]));
      }
      return found;
    }
    return std::nullopt;
  }

  [[noreturn]] void refuse(const std::string& name, std::string_view needed) const {
    throw InputError(Location{table_.where().file}, "no column is named {}, for {}{}", quote(name), needed,
                     suggest_column(table_.columns(), name));
  }

  void remark_on_the_rest() const {
    Names rest;
    for (std::size_t i = 0; i < table_.columns().size(); ++i) {
      if (!used_.contains(i) && !table_.columns()[i].empty()) rest.push_back(table_.columns()[i]);
    }
    if (!rest.empty()) table_.notes().remark("ignored the columns " + quoted_list(rest));
  }

 private:
  Table& table_;
  std::set<std::size_t> used_;
};

void refuse_shared_streams(const Spec& spec) {
  std::set<std::string> streams;
  for (const Spec::Variable& variable : spec.variables) {
    if (streams.insert(variable.stream).second) continue;
    throw InputError(variable.where, "learning needs a stream for each variable, but {} shares the stream {}",
                     variable.name, quote(variable.stream));
  }
}

}  // namespace

HeaderHint sequence_header(const SequenceReading& reading) {
  Names names = id_names();
  names.insert(names.end(), {"time", "accepted", "transition", "state"});
  for (const Spec::Variable& variable : reading.spec.variables) {
    for (const Names& some : {stimulus_names(variable), value_names(variable), Names{variable.stream, variable.name}}) {
      names.insert(names.end(), some.begin(), some.end());
    }
  }
  return {.names = names};
}

SequenceColumns find_sequence_columns(Table& table, const SequenceReading& reading) {
  const auto& [spec, knowledge, levels, perceived, root] = reading;
  refuse_shared_streams(spec);
  Finder find(table);
  const auto wanted = [](bool level, SequenceColumns::Column column) { return level ? column : std::nullopt; };
  find({"sample_id"});
  SequenceColumns columns{.id = find(id_names()),
                          .time = find({"time", "step"}),
                          .accepted = wanted(levels.sc, find({"accepted"})),
                          .state = wanted(levels.nsp, find({"transition", "state"}))};
  if (!columns.id) find.refuse("seq_id", "the sequence that each row belongs to");

  for (std::size_t i = 0; i < knowledge.declarations.size(); ++i) {
    const Spec::Variable& variable = spec.variables[knowledge.declarations[i]];
    const auto has_stimuli = [&](std::size_t type) { return spec.types[type].has_stimuli; };
    const bool needs_files = perceived.empty() ? std::ranges::any_of(variable.types, has_stimuli) : perceived[i];
    SequenceColumns::Column files = find(stimulus_names(variable));
    SequenceColumns::Column values = find(value_names(variable));
    if (auto& input = needs_files ? files : values; !input) input = find({variable.stream, variable.name});
    if (!variable.is_input || (!perceived.empty() && !perceived[i])) files.reset();

    const bool is_reading = variable.is_input && !files;
    if (is_reading && needs_files) find.refuse("img_" + variable.stream, "the files of " + variable.name);
    if (is_reading && !values) find.refuse("var_" + variable.stream, "the values of " + variable.name);
    columns.stimuli.push_back(files);
    columns.values.push_back(wanted(levels.ic || is_reading, values));
    columns.is_reading.push_back(is_reading);
  }
  for (std::size_t i = 0; i < knowledge.predicates.size(); ++i) {
    columns.predicates.push_back(wanted(levels.cc, find({fmt::format("p_{}", i), knowledge.predicates[i].name})));
  }
  find.remark_on_the_rest();
  return columns;
}

}  // namespace interlock
