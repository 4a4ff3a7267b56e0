#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "logic/filter/evidence.h"

namespace interlock {

// How far arithmetic in floats may have moved a probability, or a sum of them.
inline constexpr double kFloatError = 1e-6;

// How an automaton's variables and their values are written in a log. The variables must outlive it.
class Codebook {
 public:
  explicit Codebook(std::span<const Variable> variables);

  const std::vector<std::string>& names() const { return names_; }
  std::optional<std::size_t> find_variable(std::string_view name) const;
  // By its name. An integer may be written 4.0, and a truth value 1, yes, T or on, in any case.
  std::optional<std::uint32_t> find_value(std::size_t variable, std::string_view text) const;

  // Sets the variable from a value, a probability if it is Boolean (0.3, 0,3 or 30%), or a blank, NA or the like.
  // False for any other text.
  bool read(std::size_t variable, std::string_view text, Evidence& evidence) const;
  // Says that the text is no reading of the variable, and what would be.
  std::string complaint(std::size_t variable, std::string_view text) const;

 private:
  std::span<const Variable> variables_;
  std::vector<std::string> names_;
  std::unordered_map<std::string_view, std::size_t> places_;
  std::vector<std::unordered_map<std::string_view, std::uint32_t>> values_;  // Empty for a Boolean variable.
};

// The start of a user's text, in quotes, for a message.
std::string excerpt(std::string_view text);

}  // namespace interlock
