#include "logic/diagram/diagram.h"

#include <unordered_set>

namespace interlock {

std::vector<Terminal> Nodes::terminals(NodeId node) const {
  std::vector<Terminal> found;
  std::unordered_set<NodeId> seen;
  for (std::vector<NodeId> open{node}; !open.empty();) {
    const NodeId next = open.back();
    open.pop_back();
    if (!seen.insert(next).second) continue;
    if (is_terminal(next)) {
      found.push_back(value(next));
    } else {
      open.insert(open.end(), children(next).rbegin(), children(next).rend());
    }
  }
  return found;
}

}  // namespace interlock
