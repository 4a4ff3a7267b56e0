#pragma once

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "base/error.h"
#include "base/names.h"
#include "python/convert.h"

// Keyword arguments from the `describe` of a struct of options, so that an option is written once.
namespace interlock::python {

template <class T>
std::string annotation() {
  if constexpr (std::is_same_v<T, bool>) {
    return "bool";
  } else if constexpr (std::is_arithmetic_v<T>) {
    return std::is_integral_v<T> ? "int" : "float";
  } else if constexpr (std::is_same_v<T, std::string>) {
    return "str";
  } else if constexpr (std::is_same_v<T, std::filesystem::path>) {
    return "str | PathLike[str]";
  } else if constexpr (requires(T value) { value.has_value(); }) {
    return annotation<typename T::value_type>();
  } else {
    return fmt::format("{0} | Sequence[{0}]", annotation<typename T::value_type>());
  }
}

// Each option's name, type, default and help. An empty default is None.
template <class Options>
nb::list describe_keywords() {
  nb::list keywords;
  Options().describe([&]<class T>(const char* name, const T& value, const char* help) {
    nb::object preset = nb::cast(value);
    if constexpr (requires { value.empty(); }) preset = value.empty() ? nb::none() : preset;
    keywords.append(nb::make_tuple(name, annotation<T>(), preset, help));
  });
  return keywords;
}

template <class T>
void read_keyword(const char* name, nb::object given, T& value) {
  if (given.is_none()) return;
  if (nb::hasattr(given, "tolist")) given = given.attr("tolist")();  // A search may draw NumPy's numbers.
  if (nb::try_cast(given, value)) return;
  if constexpr (requires { value.emplace_back(); }) {
    if (nb::try_cast(given, value.emplace_back())) return;
  }
  throw InputError("{} takes {}{}, and not this {}", name, annotation<T>(),
                   std::is_unsigned_v<T> && !std::is_same_v<T, bool> ? " of 0 or more" : "",
                   nb::inst_name(given).c_str());
}

// None leaves an option at its default, and a name that Python reserves ends in an underscore.
template <class Options>
Options read_keywords(const nb::dict& given) {
  Options options;
  std::vector<std::string> known;
  options.describe([&](const char* name, auto& value, const char* /*help*/) {
    for (const std::string& key : {std::string(name), std::string(name) + '_'}) {
      if (given.contains(key.c_str())) read_keyword(name, given[key.c_str()], value);
    }
    known.emplace_back(name);
  });
  for (const auto [key, value] : given) {
    std::string name = nb::str(key).c_str();
    if (name.ends_with('_')) name.pop_back();
    if (std::ranges::count(known, name) == 0)
      throw InputError("no option is named {}{}", name, did_you_mean(name, known));
  }
  return options;
}

}  // namespace interlock::python
