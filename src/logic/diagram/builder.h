#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "base/error.h"
#include "logic/diagram/diagram.h"
#include "logic/diagram/pair_map.h"

namespace interlock {

// The default budget, which a builder fills in a few seconds and well under 1 GB.
inline constexpr std::size_t kMaxNodes = 10'000'000;
// Operations recurse once for each variable.
inline constexpr std::size_t kMaxVariables = 10'000;

// The work was given up, since it needs more than its budget.
class OverBudget : public InputError {
 public:
  using InputError::InputError;
};

// Throws OverBudget if they are more than `max_nodes`.
inline void check_nodes(std::size_t nodes, std::size_t max_nodes) {
  if (nodes > max_nodes) [[unlikely]] {
    throw OverBudget("gave up at the budget of {} decision diagram nodes", max_nodes);
  }
}

// Makes the nodes of a diagram. Nothing is freed before the builder is: to drop what is no longer needed, `freeze`
// what is and `import` it into a new one.
class DiagramBuilder : public Nodes {
 public:
  // Every operation throws OverBudget past `max_nodes` nodes, or past work in proportion to that.
  // A node with 2n children counts as n.
  explicit DiagramBuilder(std::vector<std::uint32_t> sizes, std::size_t max_nodes = kMaxNodes);

  // Adds a variable after all others, and returns its number.
  std::size_t add_variable(std::uint32_t size);

  NodeId constant(Terminal value) {
    const bool small = value >= 0 && value < kWide - kTerminal;
    return small ? NodeId{kTerminal + static_cast<std::uint32_t>(value)} : wide_constant(value);
  }
  // The function that is `terminals[v]` where the variable has the value v.
  NodeId table(std::size_t tested, std::span<const Terminal> terminals);

  // The node with these children, which test only later variables. They must not lie in this builder's own array.
  NodeId node(std::size_t tested, std::span<const NodeId> children);
  NodeId node(std::size_t tested, NodeId if_false, NodeId if_true);
  // The same, with the child `make(v)` for each value v in turn. `make` may add nodes.
  NodeId branch(std::size_t tested, auto&& make) {
    if (sizes_[tested] == 2) {
      const NodeId if_false = make(0);
      return node(tested, if_false, make(1));
    }
    std::vector<NodeId> made(sizes_[tested]);
    for (std::size_t i = 0; i < made.size(); ++i) made[i] = make(i);
    return node(tested, made);
  }

  // The terminals of a condition are 0 and 1; those of `then` and `otherwise` are any.
  NodeId if_then_else(NodeId condition, NodeId then, NodeId otherwise);
  NodeId negation(NodeId condition) { return if_then_else(condition, kFalse, kTrue); }
  NodeId conjunction(NodeId a, NodeId b) { return if_then_else(std::min(a, b), std::max(a, b), kFalse); }
  NodeId disjunction(NodeId a, NodeId b) { return if_then_else(std::min(a, b), kTrue, std::max(a, b)); }

  // `function(Terminal, Terminal)` of the two, for every assignment. It sees only pairs that occur together.
  template <class Function>
  NodeId apply(NodeId left, NodeId right, Function function);
  // `function(Terminal)` of the node, for every assignment.
  template <class Function>
  NodeId map(NodeId root, Function function);

  // The roots of a diagram over the same variables, as nodes of this builder.
  std::vector<NodeId> import(const Diagram& source);
  // The roots of a diagram over other variables, with its variable i replaced by `replacements[i]`: a node of this
  // builder whose terminals are values of that variable.
  std::vector<NodeId> compose(const Diagram& source, std::span<const NodeId> replacements);

  Diagram freeze(std::span<const NodeId> roots) const;
  // The same without a copy, for a builder that has made nothing but these roots, in this order.
  Diagram release(std::vector<NodeId> roots) &&;

  // For operations built on this class: throws OverBudget if `count` things to remember are too many.
  void check_budget(std::size_t count) const { check_nodes(count, max_nodes_); }

 private:
  struct Bucket {
    std::uint32_t hash = 0;
    NodeId node = kFalse;  // A terminal marks an empty bucket.
  };
  struct Choice {
    NodeId condition = kFalse;
    NodeId then{};
    NodeId otherwise{};
    NodeId result{};
  };

  template <std::size_t Extent>
  NodeId intern(std::size_t tested, std::span<const NodeId, Extent> children);
  template <std::size_t Extent>
  NodeId append(std::size_t tested, std::span<const NodeId, Extent> children);
  NodeId wide_constant(Terminal value);
  void grow();

  std::size_t max_nodes_;
  // A node is usually the first to have its newest child as that, and is then found here, by the child's slot.
  // Only the others go into the hash table, where nearly every visit misses the cache.
  LargeVector<NodeId> first_parents_;
  std::size_t hashed_ = 0;
  LargeVector<Bucket> buckets_ = LargeVector<Bucket>(64);
  LargeVector<Choice> choices_ = LargeVector<Choice>(256);  // Recent results of if_then_else.
  std::size_t choices_made_ = 0;
  std::unordered_map<Terminal, NodeId> wide_ids_;
};

// Copies nodes of `source` into `target`, which may be the same, with each terminal t replaced by `function(t)`.
// It remembers what it has done, so roots that share nodes share the work.
template <class Function>
class Mapping {
 public:
  Mapping(DiagramBuilder& target, const Nodes& source, Function function)
      : target_(target), source_(source), function_(std::move(function)) {}

  NodeId operator()(NodeId node) {
    if (Nodes::is_terminal(node)) return target_.constant(function_(source_.value(node)));
    const std::size_t slot = Nodes::slot(node);
    if (slot >= done_.size()) done_.resize(source_.slots(), kNotDone);
    if (done_[slot] == kNotDone) {
      done_[slot] =
          target_.branch(source_.variable(node), [&](std::size_t i) { return (*this)(source_.child(node, i)); });
    }
    return done_[slot];
  }

 private:
  static constexpr NodeId kNotDone{PairMap::kAbsent};

  DiagramBuilder& target_;
  const Nodes& source_;
  Function function_;
  LargeVector<NodeId> done_;
};

// Walks a node of `left` and one of `right` together, and builds the result in `target`; any of the three may be the
// same. `rule(NodeId, NodeId)` gives a std::optional<NodeId>: the result if it is known at once, as it must be for two
// terminals. It remembers what it has done, like a Mapping.
template <class Rule>
class Combination {
 public:
  Combination(DiagramBuilder& target, const Nodes& left, const Nodes& right, Rule rule)
      : target_(target), left_(left), right_(right), rule_(std::move(rule)) {}

  NodeId operator()(NodeId a, NodeId b) {
    if (const std::optional<NodeId> known = rule_(a, b)) return *known;
    const std::size_t tested = std::min(left_.variable(a), right_.variable(b));
    // The node that is tested comes second, since its neighbours are the next to be asked for.
    const bool left_moves = left_.variable(a) == tested;
    const std::uint32_t waiting = Nodes::bits(left_moves ? b : a);
    const std::uint32_t moving = left_moves ? Nodes::slot(a) : kRight + Nodes::slot(b);
    if (const std::uint32_t done = done_.find(waiting, moving); done != PairMap::kAbsent) return NodeId{done};
    const NodeId result = target_.branch(
        tested, [&](std::size_t i) { return (*this)(left_.cofactor(a, tested, i), right_.cofactor(b, tested, i)); });
    target_.check_budget(work_ += (target_.sizes()[tested] + 1) / 2);
    done_.insert(waiting, moving, Nodes::bits(result));
    return result;
  }

 private:
  static constexpr std::uint32_t kRight = 0x8000'0000;

  DiagramBuilder& target_;
  const Nodes& left_;
  const Nodes& right_;
  Rule rule_;
  PairMap done_;
  std::size_t work_ = 0;
};

template <class Function>
NodeId DiagramBuilder::apply(NodeId left, NodeId right, Function function) {
  return Combination(*this, *this, *this, [&](NodeId a, NodeId b) -> std::optional<NodeId> {
    if (!is_terminal(a) || !is_terminal(b)) return std::nullopt;
    return constant(function(value(a), value(b)));
  })(left, right);
}

template <class Function>
NodeId DiagramBuilder::map(NodeId root, Function function) {
  // Unlike a Mapping, this takes no time for the nodes that the root does not reach.
  return apply(root, kFalse, [&](Terminal terminal, Terminal /*unused*/) { return function(terminal); });
}

}  // namespace interlock
