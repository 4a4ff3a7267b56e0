#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "data/tables/table.h"

// The files of the SIAM 2007 competition: texts as "id~text" lines, and labels as a matrix of +1 and -1 with no header.
namespace interlock {

inline constexpr std::string_view kSiamPrefix = "class";

// "class01" for column 0.
std::string siam_label(std::size_t column);

bool is_siam_text(const Input& input);
bool is_siam_matrix(const Table& table);
// Throws an InputError unless the current row is whole and holds only flags.
void require_flags(const Table& matrix);

// A table of `id`, `text` and the columns of `matrix`, which may be null. The two must have as many rows.
std::unique_ptr<Table> open_siam(Input texts, std::unique_ptr<Table> matrix);

}  // namespace interlock
