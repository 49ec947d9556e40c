#include "base/strong_components.h"

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>

namespace unwedge {

std::vector<std::size_t> strong_components(std::size_t vertices, const std::vector<NumberedEdge>& edges) {
  const boost::compressed_sparse_row_graph<> graph(boost::edges_are_sorted, edges.begin(), edges.end(),
                                                   vertices);
  std::vector<std::size_t> components(vertices);
  boost::strong_components(
      graph, boost::make_iterator_property_map(components.begin(), get(boost::vertex_index, graph)));
  return components;
}

}  // namespace unwedge
