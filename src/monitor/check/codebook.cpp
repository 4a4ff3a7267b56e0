#include "monitor/check/codebook.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/names.h"
#include "data/reports/label_cells.h"
#include "data/tables/cell.h"
#include "data/tables/notes.h"
#include "logic/syntax/scanner.h"

namespace interlock {
namespace {

std::optional<double> parse_probability(std::string_view text) {
  std::optional<double> number = parse_number(text);
  if (!number && text.find_first_of(",%") != std::string_view::npos) {
    const bool percent = text.ends_with('%');
    std::string plain(text.substr(0, text.size() - (percent ? 1 : 0)));
    std::ranges::replace(plain, ',', '.');
    number = parse_number(plain);
    if (number && percent) *number /= 100;
  }
  if (!number || *number < -kFloatError || *number > 1 + kFloatError) return std::nullopt;
  return std::clamp(*number, 0.0, 1.0);
}

// The spellings that programs write, which are worth knowing at a glance.
std::optional<std::uint32_t> parse_plain_truth(std::string_view text) {
  if (text == "0" || text == "false" || text == "False" || text == "FALSE") return 0;
  if (text == "1" || text == "true" || text == "True" || text == "TRUE") return 1;
  return std::nullopt;
}

std::optional<std::uint32_t> parse_truth(std::string_view text) {
  if (const auto plain = parse_plain_truth(text)) return plain;
  // Not the words of a label's column: in a log, -1 and x are more often faults than a no and a yes.
  constexpr std::array<std::string_view, 10> kWords{"false", "true", "no", "yes", "n", "y", "f", "t", "off", "on"};
  const auto* word = std::ranges::find(kWords, name_key(text));
  return word == kWords.end() ? std::nullopt : std::optional<std::uint32_t>((word - kWords.begin()) % 2);
}

}  // namespace

Codebook::Codebook(std::span<const Variable> variables) : variables_(variables) {
  for (const Variable& variable : variables) {
    places_.emplace(variable.name, names_.size());
    names_.push_back(variable.name);
    auto& values = values_.emplace_back();
    if (variable.is_boolean()) continue;
    for (std::uint32_t i = 0; i < variable.values.size(); ++i) values.emplace(variable.values[i], i);
  }
}

std::optional<std::size_t> Codebook::find_variable(std::string_view name) const {
  const auto found = places_.find(name);
  return found == places_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::uint32_t> Codebook::find_value(std::size_t variable, std::string_view text) const {
  const auto& values = values_[variable];
  if (values.empty()) return parse_truth(text);
  auto found = values.find(text);
  if (found == values.end() && text.ends_with(".0")) found = values.find(text.substr(0, text.size() - 2));
  return found == values.end() ? std::nullopt : std::optional(found->second);
}

bool Codebook::read(std::size_t variable, std::string_view text, Evidence& evidence) const {
  const bool boolean = values_[variable].empty();
  if (const auto plain = boolean ? parse_plain_truth(text) : std::nullopt) {
    evidence.set_value(variable, *plain);
    return true;
  }
  text = trimmed(text);
  if (const auto probability = boolean ? parse_probability(text) : std::nullopt) {
    evidence.set_probability(variable, *probability);
  } else if (const auto value = find_value(variable, text)) {
    evidence.set_value(variable, *value);
  } else if (parse_flag(text) == Truth::unknown) {
    evidence.set_missing(variable);
  } else {
    return false;
  }
  return true;
}

std::string Codebook::complaint(std::size_t variable, std::string_view text) const {
  const Variable& wanted = variables_[variable];
  return fmt::format("{} is no reading of {}, which takes {}", excerpt(text), quote(wanted.name),
                     wanted.is_boolean() ? "true, false or a probability from 0 to 1" : quoted_list(wanted.values));
}

std::string excerpt(std::string_view text) {
  std::size_t size = std::min<std::size_t>(text.size(), 40);
  while (size < text.size() && (static_cast<unsigned char>(text[size]) & 0xc0) == 0x80) ++size;
  return quote(text.substr(0, size)) + (size < text.size() ? "..." : "");
}

}  // namespace interlock
