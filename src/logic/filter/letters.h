#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "base/matrix.h"
#include "logic/diagram/pass.h"

namespace interlock {

// A diagram's assignments, sorted into the classes that no root tells apart. Three digits under four predicates make
// a thousand assignments but at most eight letters, and one pass weighs those for all states at once.
struct Letters {
  static constexpr std::size_t kMost = 32;

  Pass pass;                        // From one root to a terminal for each letter.
  Matrix<std::uint32_t> terminals;  // Of the diagram, as [roots, letters].
};

// Nothing if there would be more than Letters::kMost, or finding them would cost far more than the diagram did.
std::optional<Letters> find_letters(const Diagram& diagram);

}  // namespace interlock
