#include "monitor/check/check.h"

#include <deque>
#include <unordered_map>

#include "base/names.h"

namespace interlock {
namespace {

struct Trace {
  std::optional<std::string> id;
  Watch watch;
  EpisodeFinder finder;
  std::size_t last_line = 0;
  std::size_t broken_line = 0;  // Of the explainer's violation.

  void advance(const Filter& filter, const LogReader& log) {
    watch.advance(log.evidence());
    finder.advance(filter, log.evidence());
    last_line = log.line();
    const Trail* broken = watch.explainer().violation();
    if (broken != nullptr && broken->moves().back().step + 1 == watch.steps()) broken_line = last_line;
  }

  CheckedTrace result(const Automaton& automaton) const {
    CheckedTrace checked{.id = id,
                         .steps = watch.steps(),
                         .missing = watch.missing(),
                         .verdicts = watch.verdicts(),
                         .violation = watch.violation(),
                         .episodes = finder.episodes()};
    if (checked.violation) checked.line = checked.violation->for_good ? broken_line : last_line;
    if (const std::optional<State> state = finder.pending(automaton)) checked.pending = automaton.obligation(*state);
    return checked;
  }
};

// Names that differ only in case or spacing are often one name typed twice, but may be two keys, so they stay apart.
void note_lookalikes(const Path& path, CheckedLog& log) {
  std::unordered_map<std::string, const std::string*> spellings;
  for (const CheckedTrace& trace : log.traces) {
    if (!trace.id) return;
    const auto [first, added] = spellings.emplace(name_key(*trace.id), &*trace.id);
    if (added) continue;
    log.notes.push_back(fmt::format("{}: {} and {} are read as two traces; spell them alike if they are one",
                                    path.string(), excerpt(*first->second), excerpt(*trace.id)));
    return;
  }
}

}  // namespace

CheckedLog check_log(const Filter& filter, const Path& path, const LogOptions& options) {
  LogReader log(path, filter.automaton().variables(), options);
  std::deque<Trace> traces;
  std::unordered_map<std::string, Trace*> by_id;
  Trace* current = nullptr;
  while (log.next()) {
    if (current == nullptr || current->id != log.trace()) {
      Trace*& known = by_id[std::string(log.trace().value_or(""))];
      if (known == nullptr) known = &traces.emplace_back(std::optional<std::string>(log.trace()), Watch(filter));
      current = known;
    }
    current->advance(filter, log);
  }
  if (traces.empty()) throw InputError(Location{path}, "there is a header, but no step to check");

  CheckedLog checked{.notes = log.notes()};
  for (; !traces.empty(); traces.pop_front()) checked.traces.push_back(traces.front().result(filter.automaton()));
  note_lookalikes(path, checked);
  return checked;
}

}  // namespace interlock
