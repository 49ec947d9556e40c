#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace unwedge {

/// From one vertex to another, by number.
using NumberedEdge = std::pair<std::size_t, std::size_t>;

/// For each vertex, the number of its strongly connected component. The edges must be in order of their
/// sources.
std::vector<std::size_t> strong_components(std::size_t vertices, const std::vector<NumberedEdge>& edges);

}  // namespace unwedge
