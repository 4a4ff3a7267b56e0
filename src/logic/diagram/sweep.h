#pragma once

#include <functional>
#include <numeric>
#include <queue>
#include <span>
#include <vector>

#include "logic/diagram/diagram.h"

namespace interlock {

// Keeps a summary of each node up to date while those of the terminals change, for algorithms that repeat until
// nothing does. `Rule` has `T leaf(Terminal)` and `T join(std::size_t variable, std::span<const NodeId> children,
// summary_of)`. Most of them end after a few rounds, each a scan of the whole diagram. Those that go on change
// little in a round, and then only the nodes above a change are visited.
template <class T, class Rule>
class Sweep {
 public:
  // Terminals are at least 0 and below `terminals`. The diagram and the rule must outlive the sweep.
  Sweep(const Diagram& diagram, std::size_t terminals, const Rule& rule)
      : diagram_(diagram), rule_(rule), terminals_(terminals), summaries_(diagram.slots()) {}

  T operator()(NodeId node) const {
    return Nodes::is_terminal(node) ? rule_.leaf(diagram_.value(node)) : summaries_[Nodes::slot(node)];
  }

  // Call it at the start, and after the leaves of `changed` have changed. Gives the roots, by number and once each,
  // whose summaries may be new.
  std::vector<std::uint32_t> update(std::span<const std::uint32_t> changed) {
    constexpr std::size_t kScansFirst = 12;
    constexpr std::size_t kScanAboveOneIn = 16;
    if (++rounds_ > kScansFirst && changed.size() * kScanAboveOneIn < terminals_) return climb(changed);
    diagram_.for_each_node([&](NodeId node) { summaries_[Nodes::slot(node)] = join(node); });
    std::vector<std::uint32_t> roots(diagram_.roots().size());
    std::iota(roots.begin(), roots.end(), 0);
    return roots;
  }

 private:
  // A parent is a node's id, or a root's number plus this.
  static constexpr std::uint32_t kRoot = 0x8000'0000;

  T join(NodeId node) const { return rule_.join(diagram_.variable(node), diagram_.children(node), *this); }

  std::size_t vertex(NodeId node) const {
    return Nodes::is_terminal(node) ? diagram_.value(node) : terminals_ + Nodes::slot(node);
  }

  void list_parents() {
    const auto for_each_link = [&](auto&& visit) {
      diagram_.for_each_node([&](NodeId node) {
        for (const NodeId child : diagram_.children(node)) visit(vertex(child), Nodes::bits(node));
      });
      for (std::uint32_t i = 0; i < diagram_.roots().size(); ++i) visit(vertex(diagram_.roots()[i]), kRoot + i);
    };
    starts_.assign(terminals_ + diagram_.slots() + 1, 0);
    for_each_link([&](std::size_t child, std::uint32_t /*parent*/) { ++starts_[child]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    parents_.resize(starts_.back());
    for_each_link([&](std::size_t child, std::uint32_t parent) { parents_[--starts_[child]] = parent; });
  }

  // Ids rise from children to parents, so the least open one has all its children settled, and roots come last.
  std::vector<std::uint32_t> climb(std::span<const std::uint32_t> changed) {
    if (starts_.empty()) list_parents();
    std::priority_queue<std::uint32_t, std::vector<std::uint32_t>, std::greater<>> open;
    const auto open_parents = [&](std::size_t child) {
      for (std::uint32_t i = starts_[child]; i < starts_[child + 1]; ++i) open.push(parents_[i]);
    };
    for (const std::uint32_t terminal : changed) open_parents(terminal);
    std::vector<std::uint32_t> roots;
    while (!open.empty()) {
      const std::uint32_t next = open.top();
      while (!open.empty() && open.top() == next) open.pop();
      const NodeId node{next};
      if (next >= kRoot) {
        roots.push_back(next - kRoot);
      } else if (const T summary = join(node); summary != std::exchange(summaries_[Nodes::slot(node)], summary)) {
        open_parents(vertex(node));
      }
    }
    return roots;
  }

  const Diagram& diagram_;
  const Rule& rule_;
  std::size_t terminals_;
  std::size_t rounds_ = 0;
  LargeVector<T> summaries_;
  std::vector<std::uint32_t> starts_;  // Of each vertex's parents.
  std::vector<std::uint32_t> parents_;
};

}  // namespace interlock
