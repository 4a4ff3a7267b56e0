#include "logic/asp/user_program.h"

#include <algorithm>

#include "base/error.h"
#include "base/names.h"

namespace interlock {

UserProgram read_program(const Path& path, const LabelNames& labels) {
  UserProgram program{path, read_file(path, std::size_t{1} << 20), labels.list()};
  if (program.text.starts_with("\xef\xbb\xbf")) program.text.erase(0, 3);
  const std::string_view text = program.text;
  const auto place = [&](std::size_t at) {
    return Location{path, 1 + static_cast<std::size_t>(std::ranges::count(text.substr(0, at), '\n'))};
  };
  using namespace std::string_view_literals;
  for (const std::string_view word : {"#include"sv, "#script"sv, "\0"sv}) {
    if (const std::size_t at = text.find(word); at != std::string::npos) {
      throw InputError(place(at), "a program must be one file of UTF-8 text, with no #include and no #script");
    }
  }
  // To clingo, a misspelt label is only one that never holds.
  constexpr std::string_view kStart = "holds(\"";
  for (std::size_t at = 0; (at = text.find(kStart, at)) != std::string::npos;) {
    at += kStart.size();
    const std::string name(text.substr(at, text.find('"', at) - at));
    if (name.find('\\') != std::string::npos || std::ranges::count(labels.list(), name) > 0) continue;
    throw InputError(place(at), "no label is spelt \"{}\"{}", name, did_you_mean(name, labels.list()));
  }
  return program;
}

}  // namespace interlock
