#include <fmt/ranges.h>

#include <algorithm>

#include "base/names.h"
#include "logic/rules/rules.h"
#include "logic/rules/spelling.h"
#include "logic/syntax/scanner.h"

namespace interlock {
namespace {

constexpr std::size_t kMostListed = 10;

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
      if (vocabulary.find(mention.label) && vocabulary.find(name)) continue;
      // An author who writes both names means two labels, unless one is a slip of the finger.
      if (!differ_by_a_slip(mention.label, name) && (used.find(name) || !may_stand_for(mention.label, name))) continue;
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
