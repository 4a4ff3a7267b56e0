#include "monitor/generate/rows.h"

#include <algorithm>
#include <map>
#include <optional>

#include "data/tables/writing.h"

namespace interlock {

RowWriter::RowWriter(const Spec& spec, const Knowledge& knowledge, const Stimuli& stimuli, std::size_t split)
    : knowledge_(knowledge), file_(spec.file) {
  std::map<std::string, Stream> streams;
  for (std::size_t i = 0; i < knowledge.declarations.size(); ++i) {
    const Spec::Variable& variable = spec.variables[knowledge.declarations[i]];
    const Spec::Type& type = spec.types[variable.types[split]];
    Stream& stream = streams[variable.stream];
    stream.name = variable.stream;
    stream.variables.push_back(i);
    stream.has_stimuli |= type.has_stimuli;

    // The type's values are some of the variable's, in the same order.
    std::vector<const Stimuli::Pool*>& pools = pools_.emplace_back();
    auto value = type.values.begin();
    for (const std::string& name : knowledge.automaton.variables()[i].values) {
      const bool has_pool = type.has_stimuli && value != type.values.end() && value->name == name;
      pools.push_back(has_pool ? &stimuli.pool(split, *value++) : nullptr);
    }
  }
  for (auto& entry : streams) streams_.push_back(std::move(entry.second));
}

std::string RowWriter::header() const {
  std::string text = "sample_id,seq_id,time,accepted,transition";
  for (const Stream& stream : streams_) {
    if (stream.has_stimuli) text += "," + csv_cell("img_" + stream.name);
  }
  for (const Stream& stream : streams_) text += "," + csv_cell("var_" + stream.name);
  for (std::size_t i = 0; i < knowledge_.predicates.size(); ++i) text += fmt::format(",p_{}", i);
  return text + '\n';
}

std::size_t RowWriter::shown_by(const Stream& stream, const Step& step, Random& random) const {
  std::optional<std::size_t> shown;
  for (const std::size_t variable : stream.variables) {
    if (!matters_[variable]) continue;
    if (shown) {
      const std::vector<Variable>& variables = knowledge_.automaton.variables();
      throw InputError(Location{file_}, "{} and {} share the stream {}, but both matter on the transition {}",
                       variables[*shown].name, variables[variable].name, json_string(stream.name), step.edge.guard);
    }
    shown = variable;
  }
  return shown ? *shown : stream.variables[random.below(stream.variables.size())];
}

void RowWriter::append(const Step& step, Random& random, std::string& text) {
  matters_.assign(step.values.size(), false);
  for (const std::size_t predicate : step.edge.predicates) {
    for (const std::size_t variable : knowledge_.predicates[predicate].variables) matters_[variable] = true;
  }
  fmt::format_to(std::back_inserter(text), "{},{},{},{:d},{}->{}", rows_++, step.sequence, step.time, step.accepted,
                 step.from, step.edge.to);
  std::string values;
  for (const Stream& stream : streams_) {
    const std::size_t variable = shown_by(stream, step, random);
    if (stream.has_stimuli) text += ',';
    if (const Stimuli::Pool* pool = pools_[variable][step.values[variable]]) {
      text += csv_cell(pool->folder + pool->files[random.below(pool->files.size())]);
    }
    const std::string& value = knowledge_.automaton.variables()[variable].values[step.values[variable]];
    values += ',' + csv_cell(matters_[variable] ? value : '(' + value + ')');
  }
  text += values;
  for (std::size_t i = 0; i < knowledge_.predicates.size(); ++i) {
    const bool holds = knowledge_.truths.evaluate(knowledge_.truths.roots()[i], step.values) != 0;
    if (knowledge_.predicates[i].orphan) {
      text += holds ? ",[1]" : ",[0]";
    } else if (std::ranges::binary_search(step.edge.predicates, i)) {
      text += holds ? ",1" : ",0";
    } else {
      text += holds ? ",(1)" : ",(0)";
    }
  }
  text += '\n';
}

}  // namespace interlock
