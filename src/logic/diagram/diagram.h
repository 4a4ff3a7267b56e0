#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "logic/diagram/large_vector.h"

namespace interlock {

// What a path ends in: a truth value (0 or 1), an integer or an automaton state.
using Terminal = std::int64_t;

// A value for each variable, as its index in the variable's domain. A Boolean variable has 0 for false and 1 for true.
using Assignment = std::vector<std::uint32_t>;

// A node of one Diagram or DiagramBuilder. Two ids from the same one are equal exactly when their functions are.
enum class NodeId : std::uint32_t {};

// The nodes of an ordered, reduced, multi-valued, multi-terminal decision diagram, in one flat array.
// Variables are numbered in the order in which paths test them, and a path skips those that do not matter to it.
class Nodes {
 public:
  // The terminals 0 and 1, which have these ids everywhere.
  static constexpr NodeId kFalse{0x8000'0000};
  static constexpr NodeId kTrue{0x8000'0001};

  // The size of each variable's domain.
  const std::vector<std::uint32_t>& sizes() const { return sizes_; }
  std::size_t node_count() const { return count_; }  // Without terminals.

  static bool is_terminal(NodeId node) { return bits(node) >= kTerminal; }
  Terminal value(NodeId terminal) const {
    return bits(terminal) < kWide ? bits(terminal) - kTerminal : wide_[bits(terminal) - kWide];
  }

  // The variable that the node tests. For a terminal, the number of variables.
  std::size_t variable(NodeId node) const { return is_terminal(node) ? sizes_.size() : bits(words_[bits(node)]); }
  // Of a node that is no terminal, one for each value. The span lasts until a node is added.
  std::span<const NodeId> children(NodeId node) const { return {&words_[bits(node) + 1], sizes_[variable(node)]}; }
  NodeId child(NodeId node, std::size_t value) const { return words_[bits(node) + 1 + value]; }
  // What is left of the node when `tested`, which is its own variable or an earlier one, has that value.
  NodeId cofactor(NodeId node, std::size_t tested, std::size_t value) const {
    return variable(node) == tested ? child(node, value) : node;
  }

  // The terminal that the values lead to. Each must lie in its domain.
  Terminal evaluate(NodeId node, std::span<const std::uint32_t> values) const {
    while (!is_terminal(node)) node = child(node, values[variable(node)]);
    return value(node);
  }

  // For a table with an entry for each node that is no terminal: distinct numbers below `slots()`.
  static std::size_t slot(NodeId node) { return bits(node) / kLeastWords; }
  std::size_t slots() const { return words_.size() / kLeastWords; }

  // Calls `visit` with every node that is no terminal, children before their parents.
  void for_each_node(auto&& visit) const {
    for (std::uint32_t at = 0; at < words_.size(); at += 1 + sizes_[bits(words_[at])]) visit(NodeId{at});
  }

  // The terminals that some assignment reaches from the node, in the order of their first assignments.
  std::vector<Terminal> terminals(NodeId node) const;

  static std::uint32_t bits(NodeId node) { return static_cast<std::uint32_t>(node); }

 protected:
  // An id is the node's place in `words_`, or a small terminal plus kTerminal, or a place in `wide_` plus kWide.
  static constexpr std::uint32_t kTerminal = 0x8000'0000;
  static constexpr std::uint32_t kWide = 0xc000'0000;
  static constexpr std::uint32_t kLeastWords = 3;

  std::vector<std::uint32_t> sizes_;
  LargeVector<NodeId> words_;  // For each node its variable, then its children.
  std::vector<Terminal> wide_;
  std::size_t count_ = 0;
};

// Functions from assignments to terminals, one for each root, that share their nodes. It holds
// only nodes that a root reaches. DiagramBuilder::freeze makes one.
class Diagram : public Nodes {
 public:
  const std::vector<NodeId>& roots() const { return roots_; }

  // Replaces each terminal t by `rename(t)`, in place. Both must be at least 0 and below 2^30, and distinct terminals
  // must stay distinct. It meets the terminals of each root before any that only later roots reach.
  Diagram renamed(auto&& rename) && {
    const auto replace = [&](NodeId& node) {
      if (is_terminal(node)) node = NodeId{kTerminal + static_cast<std::uint32_t>(rename(value(node)))};
    };
    std::size_t at = 0;
    for (NodeId& root : roots_) {
      while (!is_terminal(root) && at <= bits(root)) {
        const std::size_t end = at + 1 + sizes_[bits(words_[at])];
        while (++at < end) replace(words_[at]);
      }
      replace(root);
    }
    return std::move(*this);
  }

  // With its roots repeated or in another order. Each must still be among them.
  Diagram with_roots(std::vector<NodeId> roots) && {
    roots_ = std::move(roots);
    return std::move(*this);
  }

 private:
  friend class DiagramBuilder;

  std::vector<NodeId> roots_;
};

}  // namespace interlock
