#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace interlock {

// Python's pickle format, protocol 2, read as data. Nothing is imported or called: a name stays a name, and a call
// stays a note of what would have been called, for the caller to recognise.
class Pickle {
 public:
  enum class Kind : std::uint8_t { other, integer, text, name, list, call, persistent };

  struct Value {
    Kind kind = Kind::other;
    std::int64_t integer = 0;
    std::string_view text;  // A name's is "module\nname".
    // A list's or a tuple's items, or a dictionary's keys and values in turn. A call has the callee and the tuple of
    // arguments, and then whatever items were put in its result. A persistent value has its id.
    std::vector<std::size_t> parts;
  };

  // Reads one pickle from the front of `bytes`, which moves past it. Texts point into those bytes.
  Pickle(std::string_view& bytes, Location where);

  const Value& root() const { return values_[root_]; }
  // Throws an InputError unless the value has that part, of that kind.
  const Value& part(const Value& value, std::size_t index, Kind kind) const;

 private:
  class Machine;

  Location where_;
  std::vector<Value> values_;
  std::size_t root_ = 0;
};

}  // namespace interlock
