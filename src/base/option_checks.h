#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>

// Checks of options, which throw an InputError that names the flag.
namespace interlock {

void require_within(const char* option, std::optional<double> value, double low, double high);
void require_one_of(const char* option, std::string_view value, std::initializer_list<std::string_view> choices);

}  // namespace interlock
