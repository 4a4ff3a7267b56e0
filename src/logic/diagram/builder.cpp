#include "logic/diagram/builder.h"

#include <array>
#include <functional>
#include <stdexcept>

namespace interlock {
namespace {

// Ids of 31 bits reach no further.
constexpr std::size_t kLargestBudget = 500'000'000;
// if_then_else forgets, so it may repeat work without making a node. This bounds its time.
constexpr std::size_t kChoicesPerNode = 8;
constexpr std::size_t kMostChoicesKept = std::size_t{1} << 22;

}  // namespace

DiagramBuilder::DiagramBuilder(std::vector<std::uint32_t> sizes, std::size_t max_nodes)
    : max_nodes_(std::min(max_nodes, kLargestBudget)) {
  sizes_ = std::move(sizes);
  if (sizes_.size() > kMaxVariables) throw OverBudget("there are more variables than the limit of {}", kMaxVariables);
  if (std::ranges::count(sizes_, 0) > 0) throw std::invalid_argument("a variable has no values");
}

std::size_t DiagramBuilder::add_variable(std::uint32_t size) {
  sizes_.push_back(size);
  return sizes_.size() - 1;
}

NodeId DiagramBuilder::wide_constant(Terminal value) {
  const auto [entry, added] = wide_ids_.try_emplace(value, NodeId{kWide + static_cast<std::uint32_t>(wide_.size())});
  if (added) wide_.push_back(value);
  check_budget(wide_.size());
  return entry->second;
}

NodeId DiagramBuilder::table(std::size_t tested, std::span<const Terminal> terminals) {
  if (terminals.size() != sizes_.at(tested)) throw std::invalid_argument("a table needs a terminal for each value");
  return branch(tested, [&](std::size_t i) { return constant(terminals[i]); });
}

template <std::size_t Extent>
NodeId DiagramBuilder::append(std::size_t tested, std::span<const NodeId, Extent> children) {
  check_budget((words_.size() - count_ + children.size()) / 2);
  const NodeId made{static_cast<std::uint32_t>(words_.size())};
  words_.push_back(static_cast<NodeId>(tested));
  for (const NodeId next : children) words_.push_back(next);
  while (first_parents_.size() < slots()) first_parents_.push_back(kFalse);
  ++count_;
  return made;
}

template <std::size_t Extent>
NodeId DiagramBuilder::intern(std::size_t tested, std::span<const NodeId, Extent> children) {
  const auto is_wanted = [&](NodeId known) {
    const NodeId* words = &words_[bits(known)];
    // With a predicate it is a short loop, and no call to memcmp.
    return bits(words[0]) == tested && std::equal(children.begin(), children.end(), words + 1, std::equal_to());
  };
  // As signed numbers, terminals come before all other nodes.
  const NodeId newest = std::ranges::max(children, {}, [](NodeId next) { return static_cast<std::int32_t>(next); });
  if (!is_terminal(newest)) {
    const NodeId parent = first_parents_[slot(newest)];
    if (is_terminal(parent)) {
      const NodeId made = append(tested, children);
      return first_parents_[slot(newest)] = made;
    }
    if (is_wanted(parent)) return parent;
  }

  auto hash = static_cast<std::uint32_t>(tested);
  for (const NodeId next : children) hash = mix(hash, bits(next));
  const std::size_t mask = buckets_.size() - 1;
  std::size_t at = hash & mask;
  for (; !is_terminal(buckets_[at].node); at = (at + 1) & mask) {
    if (buckets_[at].hash == hash && is_wanted(buckets_[at].node)) return buckets_[at].node;
  }
  const NodeId made = append(tested, children);
  buckets_[at] = {hash, made};
  if (++hashed_ * 3 > buckets_.size() * 2) grow();
  return made;
}

NodeId DiagramBuilder::node(std::size_t tested, NodeId if_false, NodeId if_true) {
  if (if_false == if_true) return if_false;
  return intern<2>(tested, std::array{if_false, if_true});
}

NodeId DiagramBuilder::node(std::size_t tested, std::span<const NodeId> children) {
  if (children.size() != sizes_.at(tested)) throw std::invalid_argument("a node needs a child for each value");
  if (std::ranges::adjacent_find(children, std::not_equal_to()) == children.end()) return children.front();
  return intern(tested, children);
}

void DiagramBuilder::grow() {
  const std::size_t mask = buckets_.size() * 2 - 1;
  for (const Bucket& bucket : std::exchange(buckets_, LargeVector<Bucket>(mask + 1))) {
    if (is_terminal(bucket.node)) continue;
    std::size_t at = bucket.hash & mask;
    while (!is_terminal(buckets_[at].node)) at = (at + 1) & mask;
    buckets_[at] = bucket;
  }
}

NodeId DiagramBuilder::if_then_else(NodeId condition, NodeId then, NodeId otherwise) {
  if (is_terminal(condition)) return condition == kFalse ? otherwise : then;
  if (then == condition) then = kTrue;
  if (otherwise == condition) otherwise = kFalse;
  if (then == otherwise) return then;
  if (then == kTrue && otherwise == kFalse) return condition;

  const std::uint32_t hash = mix(mix(bits(condition), bits(then)), bits(otherwise));
  const Choice& known = choices_[hash & (choices_.size() - 1)];
  if (known.condition == condition && known.then == then && known.otherwise == otherwise) return known.result;

  const std::size_t tested = std::min({variable(condition), variable(then), variable(otherwise)});
  const NodeId result = branch(tested, [&](std::size_t i) {
    return if_then_else(cofactor(condition, tested, i), cofactor(then, tested, i), cofactor(otherwise, tested, i));
  });
  choices_made_ += (sizes_[tested] + 1) / 2;
  check_budget(choices_made_ / kChoicesPerNode);
  if (choices_made_ > choices_.size() * 4 && choices_.size() < kMostChoicesKept) {
    // Each entry's new place is its old one, in one of the two halves.
    const std::size_t half = choices_.size();
    choices_.resize(2 * half);
    std::copy_n(choices_.begin(), half, choices_.begin() + half);
  }
  choices_[hash & (choices_.size() - 1)] = {condition, then, otherwise, result};
  return result;
}

std::vector<NodeId> DiagramBuilder::import(const Diagram& source) {
  if (source.sizes() != sizes_) throw std::invalid_argument("an imported diagram has other variables");
  std::vector<NodeId> roots = source.roots();
  Mapping copy(*this, source, std::identity());
  for (NodeId& root : roots) root = copy(root);
  return roots;
}

std::vector<NodeId> DiagramBuilder::compose(const Diagram& source, std::span<const NodeId> replacements) {
  if (replacements.size() != source.sizes().size()) throw std::invalid_argument("a variable has no replacement");
  // For each variable, the condition that it has the value 1, 2 and so on.
  std::vector<std::vector<NodeId>> has_value(replacements.size());
  for (std::size_t i = 0; i < replacements.size(); ++i) {
    for (Terminal wanted = 1; wanted < source.sizes()[i]; ++wanted) {
      has_value[i].push_back(map(replacements[i], [wanted](Terminal found) { return found == wanted; }));
    }
  }
  std::vector<NodeId> done(source.slots());
  const auto image = [&](NodeId old) { return is_terminal(old) ? constant(source.value(old)) : done[slot(old)]; };
  source.for_each_node([&](NodeId old) {
    const std::vector<NodeId>& conditions = has_value[source.variable(old)];
    NodeId result = image(source.child(old, 0));
    for (std::size_t i = 0; i < conditions.size(); ++i) {
      result = if_then_else(conditions[i], image(source.child(old, i + 1)), result);
    }
    done[slot(old)] = result;
  });
  std::vector<NodeId> roots = source.roots();
  for (NodeId& root : roots) root = image(root);
  return roots;
}

Diagram DiagramBuilder::freeze(std::span<const NodeId> roots) const {
  Diagram frozen;
  frozen.sizes_ = sizes_;
  frozen.wide_ = wide_;
  std::vector<NodeId> moved(slots(), kFalse);
  const auto image = [&](NodeId old) { return is_terminal(old) ? old : moved[slot(old)]; };
  const auto copy = [&](const auto& self, NodeId old) -> void {
    if (is_terminal(old) || moved[slot(old)] != kFalse) return;
    for (const NodeId next : children(old)) self(self, next);
    moved[slot(old)] = static_cast<NodeId>(frozen.words_.size());
    frozen.words_.push_back(words_[bits(old)]);
    for (const NodeId next : children(old)) frozen.words_.push_back(image(next));
    ++frozen.count_;
  };
  frozen.roots_.reserve(roots.size());
  for (const NodeId root : roots) {
    copy(copy, root);
    frozen.roots_.push_back(image(root));
  }
  return frozen;
}

Diagram DiagramBuilder::release(std::vector<NodeId> roots) && {
  Diagram frozen;
  static_cast<Nodes&>(frozen) = std::move(static_cast<Nodes&>(*this));
  frozen.roots_ = std::move(roots);
  return frozen;
}

}  // namespace interlock
