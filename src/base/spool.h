#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include "base/files.h"

namespace interlock {

// Values that are written once and then read back in order, in flat memory. Past a few megabytes they go to a file in
// TMPDIR that has no name and only its owner can read.
class Spool {
 public:
  class Reader {
   public:
    // From a position that `size` gave.
    explicit Reader(const Spool& spool, std::size_t position = 0) : spool_(spool), position_(position) {}

    bool at_end() const { return position_ == spool_.size(); }

    template <class T>
    T get() {
      T value{};
      take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
      return value;
    }

    // It lasts until the next call.
    std::string_view get_text() { return take(get<std::uint32_t>()); }

   private:
    std::string_view take(std::size_t count);

    const Spool& spool_;
    std::size_t position_;
    std::string buffer_;
    std::string_view ahead_;  // The bytes from the position on, as far as they have been fetched.
  };

  std::size_t size() const { return written_ + held_.size(); }

  template <class T>
    requires std::is_trivially_copyable_v<T>
  void put(const T& value) {
    append({reinterpret_cast<const char*>(&value), sizeof value});
  }

  void put_text(std::string_view text) {
    put(static_cast<std::uint32_t>(text.size()));
    append(text);
  }

 private:
  void append(std::string_view bytes);

  FileHandle file_;
  std::size_t written_ = 0;
  std::string held_;  // What follows the file's bytes. No value lies across the two.
};

}  // namespace interlock
