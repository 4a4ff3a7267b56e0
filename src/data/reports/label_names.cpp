#include "data/reports/label_names.h"

#include <algorithm>

#include "base/names.h"
#include "data/reports/siam.h"
#include "data/tables/table.h"

namespace interlock {
namespace {

std::string id_of(std::string_view label) {
  std::string key = name_key(label);
  const std::string number = key.substr(key.starts_with(kSiamPrefix) ? kSiamPrefix.size() : 0);
  if (number.empty() || number.find_first_not_of("0123456789") != std::string::npos) return key;
  return number.substr(std::min(number.find_first_not_of('0'), number.size() - 1));
}

}  // namespace

std::string ReadableNames::operator()(std::string_view label) const {
  const auto found = names_.empty() ? names_.end() : names_.find(id_of(label));
  return found == names_.end() ? std::string(label) : found->second;
}

LabelNames ReadableNames::of_model(const LabelNames& labels) const {
  LabelNames renamed;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (const std::size_t first = renamed.add((*this)(labels[i])); first != i) {
      throw InputError("--names gives the model's labels \"{}\" and \"{}\" one name; to merge them, train with it",
                       labels[first], labels[i]);
    }
  }
  return renamed;
}

ReadableNames read_label_names(const Path& path) {
  ReadableNames readable;
  if (path.empty()) return readable;
  // A header, if there is one, only renames a label that no data has.
  const std::unique_ptr<Table> table = open_table(path, {}, {.present = false});
  while (table->next()) {
    const std::span<const Cell> row = table->row();
    if (row.size() < 2 || is_blank(row[0]) || is_blank(row[1]) || (table->may_gain_columns() && row.size() > 2)) {
      throw InputError(table->where(), "expected a label and its name, as in: class07,Runway excursion");
    }
    const std::string_view name = trimmed(row[1].text);
    const auto [entry, added] = readable.names_.try_emplace(id_of(row[0].text), name);
    if (!added && entry->second != name) {
      throw InputError(table->where(), "\"{}\" is already named \"{}\"", trimmed(row[0].text), entry->second);
    }
  }
  return readable;
}

}  // namespace interlock
