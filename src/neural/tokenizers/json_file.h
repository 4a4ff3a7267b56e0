#pragma once

#include <simdjson.h>

#include <optional>
#include <string_view>

#include "base/error.h"
#include "base/files.h"

namespace interlock {

// A text file of a tokenizer, without its byte order mark. One that is too large or not UTF-8 is refused.
std::string read_tokenizer_file(const Path& path);

// A file that holds a JSON object, read with checked types. One that does not exist reads as an empty object.
// It uses simdjson because a vocabulary is most of the time that loading takes.
class JsonFile {
 public:
  using Value = simdjson::dom::element;
  using Object = simdjson::dom::object;
  using Array = simdjson::dom::array;

  explicit JsonFile(Path path);
  JsonFile(const JsonFile&) = delete;  // Values point into the file.
  JsonFile& operator=(const JsonFile&) = delete;

  bool exists() const { return exists_; }
  Location location() const { return {path_}; }
  Object root() const { return root_; }

  // `what` names the value in the error if it is not a T.
  template <class T>
  T as(Value value, std::string_view what) const {
    T typed{};
    if (value.get(typed) != simdjson::SUCCESS) throw InputError(location(), "\"{}\" has the wrong type", what);
    return typed;
  }

  // Nothing if the key is absent or null. A key such as "model/vocab" reaches into nested values.
  template <class T>
  std::optional<T> find(Object object, std::string_view key) const {
    Value value;
    if (object.at_pointer("/" + std::string(key)).get(value) != simdjson::SUCCESS || value.is_null()) return {};
    return as<T>(value, key);
  }

  template <class T>
  std::optional<T> find(std::string_view key) const {
    return find<T>(root_, key);
  }

  template <class T>
  T require(Object object, std::string_view key) const {
    if (const std::optional<T> value = find<T>(object, key)) return *value;
    throw InputError(location(), "\"{}\" is missing", key);
  }

 private:
  Path path_;
  bool exists_;
  simdjson::dom::parser parser_;
  Object root_;
};

}  // namespace interlock
