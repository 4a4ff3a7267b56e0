#include <fmt/ranges.h>

#include <algorithm>

#include "base/names.h"
#include "logic/rules/rules.h"
#include "logic/syntax/scanner.h"

namespace interlock {
namespace {

constexpr std::size_t kMostListed = 10;
// A shorter name is one slip away from too many real ones: LOC-I and LOC-G.
constexpr std::size_t kShortestMisspelt = 5;

struct Mention {
  std::string label;
  Location where;
};

void rename_atoms(Formula& formula, const std::function<std::string(std::string_view)>& rename) {
  if (formula.kind == Formula::Kind::atom) formula.name = rename(formula.name);
  for (Formula& operand : formula.operands) rename_atoms(operand, rename);
}

// The first mention of each label that `names` lacks.
std::vector<Mention> lacking(const Rules& rules, const LabelNames& names) {
  std::vector<Mention> mentions;
  LabelNames seen;
  for (const Rule& rule : rules) {
    for_each_atom(rule.formula, [&](const Formula& label) {
      if (names.find(label.name) || seen.add(label.name) < mentions.size()) return;
      mentions.push_back({label.name, {rule.where.file, label.position.line, label.position.column}});
    });
  }
  return mentions;
}

std::string complaint(const Mention& mention) {
  return fmt::format("{}: no label is named {}", to_string(mention.where), quote(mention.label));
}

std::string letters_and_digits(std::string_view name) {
  std::string key = name_key(name);
  std::erase_if(key, [](unsigned char byte) { return byte < 0x80 && std::isalnum(byte) == 0; });
  return key;
}

// class1 and class01 have the same numbers; class14 and class15 are two labels, however alike.
bool same_numbers(std::string a, std::string b) {
  for (std::string* name : {&a, &b}) {
    std::erase_if(*name, [](unsigned char byte) { return std::isdigit(byte) == 0; });
    name->erase(0, name->find_first_not_of('0'));
  }
  return a == b;
}

// Whether one letter is changed, added or dropped, or two neighbours are swapped.
bool one_slip_apart(std::string_view a, std::string_view b) {
  const std::size_t head = std::ranges::mismatch(a, b).in1 - a.begin();
  a.remove_prefix(head);
  b.remove_prefix(head);
  const std::size_t tail = std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
  a.remove_suffix(tail);
  b.remove_suffix(tail);
  return std::max(a.size(), b.size()) <= 1 || (a.size() == 2 && std::ranges::is_permutation(a, b));
}

// An author who uses both names, such as Incursion and Excursion, means two labels unless they differ by a slip.
bool may_be_misspelt(const std::string& label, const std::string& name, const LabelNames& used) {
  const std::string a = letters_and_digits(label);
  const std::string b = letters_and_digits(name);
  if (a == b) return true;
  if (std::max(a.size(), b.size()) < kShortestMisspelt || !same_numbers(a, b)) return false;
  return one_slip_apart(a, b) || (!used.find(name) && !did_you_mean(label, {&name, 1}).empty());
}

}  // namespace

bool links_two_labels(const Rule& rule) {
  const auto is_label = [](const Formula& side) { return side.kind == Formula::Kind::atom; };
  return rule.formula.kind == Formula::Kind::implication && std::ranges::all_of(rule.formula.operands, is_label);
}

LabelNames labels_of(const Rules& rules) {
  LabelNames names;
  for (const Rule& rule : rules) for_each_atom(rule.formula, [&](const Formula& label) { names.add(label.name); });
  return names;
}

Rules rename_labels(Rules rules, const std::function<std::string(std::string_view)>& rename) {
  for (Rule& rule : rules) rename_atoms(rule.formula, rename);
  return rules;
}

void require_labels(const Rules& rules, const LabelNames& names) {
  const std::vector<Mention> unknown = lacking(rules, names);
  if (unknown.empty()) return;
  std::vector<std::string> lines;
  for (const Mention& mention : std::span(unknown).first(std::min(unknown.size(), kMostListed))) {
    lines.push_back(complaint(mention) + did_you_mean(mention.label, names.list()));
  }
  if (unknown.size() > kMostListed) lines.push_back(fmt::format("and {} more", unknown.size() - kMostListed));
  throw InputError("{}", fmt::join(lines, "\n"));
}

std::vector<std::string> absent_labels(const Rules& rules, const LabelNames& names, const LabelNames& vocabulary) {
  const LabelNames used = labels_of(rules);
  const std::vector<Mention> mentions = lacking(rules, names);
  std::vector<std::string> absent;
  for (const Mention& mention : mentions) {
    for (const std::string& name : names.list()) {
      const bool distinct = vocabulary.find(mention.label) && vocabulary.find(name);
      if (distinct || !may_be_misspelt(mention.label, name, used)) continue;
      throw InputError("{}; did you mean {}?\nIf the label is spelt right and never occurs, name it with --absent.",
                       complaint(mention), quote(name));
    }
    absent.push_back(mention.label);
  }
  if (!absent.empty() && absent.size() == used.size()) {
    throw InputError("{}\nThe rules and the data share no label. If one of them uses ids, pass --names.",
                     complaint(mentions.front()));
  }
  return absent;
}

}  // namespace interlock
