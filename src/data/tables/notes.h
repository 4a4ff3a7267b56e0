#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace interlock {

// Tells the user what became of one file's rows: "a.csv: skipped as empty: 2 rows (lines 7, 9)".
class Notes {
 public:
  void count(std::string_view what, std::size_t line);
  // Something about the whole file.
  void remark(std::string_view what);

  std::vector<std::string> lines(const std::string& file) const;

 private:
  struct Note {
    std::string what;
    std::size_t rows = 0;
    std::vector<std::size_t> first_lines;
  };

  Note& find_or_add(std::string_view what);

  std::vector<Note> notes_;
};

// `"a", "b", "c"`, cut short after a dozen.
std::string quoted_list(const std::vector<std::string>& names);

}  // namespace interlock
