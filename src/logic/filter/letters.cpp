#include "logic/filter/letters.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "logic/diagram/builder.h"

namespace interlock {
namespace {

// An assignment for each of the pass's terminals, and where it leads from each root of the diagram.
Matrix<std::uint32_t> tabulate(const Diagram& diagram, const Pass& pass, std::size_t letters) {
  std::vector<double> cells(pass.cells());
  pass.forward<MaxProduct<double>>(std::vector(pass.weights(), 1.0), std::vector{1.0}, cells);
  Matrix<std::uint32_t> terminals(diagram.roots().size(), letters);
  Assignment values(diagram.sizes().size());
  for (std::size_t letter = 0; letter < letters; ++letter) {
    pass.best<MaxProduct<double>>(cells, letter, values);
    for (std::size_t root = 0; root < terminals.rows(); ++root) {
      terminals(root, letter) = static_cast<std::uint32_t>(diagram.evaluate(diagram.roots()[root], values));
    }
  }
  return terminals;
}

}  // namespace

std::optional<Letters> find_letters(const Diagram& diagram) {
  const std::size_t budget = 10'000 + 16 * (diagram.slots() + diagram.roots().size());
  DiagramBuilder builder(diagram.sizes());
  NodeId letter = builder.constant(0);
  std::vector<std::pair<Terminal, Terminal>> splits;  // For each new letter, the old one and the root's terminal.
  std::size_t work = 0;
  for (const NodeId root : diagram.roots()) {
    splits.clear();
    const auto split = [&](NodeId old, NodeId node) -> std::optional<NodeId> {
      if (++work > budget || splits.size() > Letters::kMost) return Nodes::kFalse;
      if (!Nodes::is_terminal(old) || !Nodes::is_terminal(node)) return std::nullopt;
      const std::pair both(builder.value(old), diagram.value(node));
      const auto place = std::ranges::find(splits, both) - splits.begin();
      if (place == std::ssize(splits)) splits.push_back(both);
      return builder.constant(place);
    };
    try {
      letter = Combination(builder, builder, diagram, split)(letter, root);
    } catch (const OverBudget&) {
      return std::nullopt;
    }
    if (work > budget || splits.size() > Letters::kMost) return std::nullopt;
  }
  Pass pass(builder.freeze(std::vector{letter}), splits.size());
  Matrix<std::uint32_t> terminals = tabulate(diagram, pass, splits.size());
  return Letters{std::move(pass), std::move(terminals)};
}

}  // namespace interlock
