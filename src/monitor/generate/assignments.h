#pragma once

#include <map>
#include <utility>
#include <vector>

#include "logic/diagram/pass.h"
#include "monitor/knowledge.h"

namespace interlock {

// The assignments that one split allows, by its domains and the prefix's constraints. A set of them is a NodeId,
// and Nodes::kFalse is the empty one.
class Assignments {
 public:
  Assignments(const Spec& spec, const Knowledge& knowledge, std::size_t split);

  // For each state, in ascending order.
  std::vector<std::vector<State>> successors();

  NodeId taking(State from, State to);
  // Those of the set in which the ground predicate has that value.
  NodeId where(NodeId set, std::size_t predicate, bool holds);

  // Uniformly, from a set that is not empty.
  void draw(NodeId set, Random& random, Assignment& values);

 private:
  struct Counted {
    Pass pass;
    std::vector<double> cells;
  };

  DiagramBuilder builder_;
  std::vector<NodeId> truths_;
  std::vector<NodeId> steps_;  // For each state the next one, or a negative number where the split allows none.
  std::vector<double> weights_;
  std::map<std::pair<State, State>, NodeId> taking_;
  std::map<NodeId, Counted> counted_;
};

}  // namespace interlock
