#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "monitor/check/watch_options.h"

namespace interlock {

// One line of a monitor's input: {"stream": "a", "values": {"p": true, "X": {"4": 0.9, "7": 0.1}}, "end": true}.
struct Line {
  static constexpr std::size_t kMaxStreamBytes = 256;

  std::string_view stream;  // As JSON spells it, or null.
  std::string key;          // The same for two lines exactly when their stream is.
  bool has_values = false;
  bool ends = false;
  Evidence evidence;
  std::string time;   // The keys that give it, joined by spaces. Empty if one is lacking.
  std::string fault;  // Why a value could not be used and counts as missing. Empty if all could.
};

// Turns the name of a stimulus into a weight for each value of a variable, or throws an InputError.
using Sensor = std::function<std::vector<double>(std::string_view name)>;

class LineReader {
 public:
  // `note` hears of each input that is left out, and of a few of the keys that are ignored, once.
  // A string that is no value goes to the variable's sensor, if it has one.
  LineReader(const Property& property, const WatchOptions& options, std::vector<Sensor> sensors,
             std::function<void(std::string_view)> note);
  ~LineReader();

  // The result lasts until the next call. Throws an InputError, without a place, for text that is no step and no end.
  const Line& read(std::string_view text);

 private:
  class Parser;

  std::unique_ptr<Parser> parser_;
};

}  // namespace interlock
