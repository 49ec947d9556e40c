#include "engines/symbolic/diagrams/count.h"

#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>

namespace unwedge::symbolic {

std::string count_states(const Sets& sets, const Set& set) {
  if (set.empty()) return "0";
  const std::vector<std::vector<NodeId>> nodes = sets.nodes_of(set);
  std::vector<boost::multiprecision::cpp_int> below{1};
  for (Level level = 1; level < nodes.size(); ++level) {
    std::vector<boost::multiprecision::cpp_int> counts(nodes[level].size());
    for (std::size_t at = 0; at < counts.size(); ++at) {
      for (const NodeId child : sets.children(nodes[level][at])) {
        if (child != 0)
          counts[at] += below[std::ranges::lower_bound(nodes[level - 1], child) - nodes[level - 1].begin()];
      }
    }
    below = std::move(counts);
  }
  return below.front().str();
}

}  // namespace unwedge::symbolic
