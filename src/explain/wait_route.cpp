#include "explain/wait_route.h"

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/dijkstra_shortest_paths_no_color_map.hpp>
#include <limits>

#include "base/diagnostic.h"
#include "base/strong_components.h"

namespace unwedge {
namespace {

using Node = WaitGraph::Node;
using NodeId = WaitGraph::NodeId;
using Link = WaitGraph::Link;
using Links = std::vector<const Link*>;

struct Arc {
  const Link* link = nullptr;
  long cost = 0;
};
using Graph = boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, boost::no_property, Arc>;

constexpr long kUnreachable = std::numeric_limits<long>::max();
constexpr std::size_t kMostCandidates = 200;

template <class Keeps>
Graph graph_of(const WaitGraph& waits, Keeps keeps) {
  Graph graph(waits.nodes.size());
  for (const NodeId id : waits.nodes.ids()) {
    long place = 0;
    for (const Link& link : waits.nodes[id].links) {
      // What a step asks for first is usually what the rest follows from. Other ties go the same way.
      const long rank = std::min(place++, 30L) * (waits.nodes[id].kind == Node::Kind::Step ? 4000 : 1);
      const long extra_line = link.blocked && link.blocked->behind ? 500 : 0;
      // An explanation begins best with a step that is really waiting.
      const long far_fetched = waits.nodes[id].kind == Node::Kind::Property && !link.is_poised ? 30000 : 0;
      const Arc arc{&link, 1000 + 20L * std::min(link.need.price, price::kDormant / 2) + extra_line +
                               far_fetched + rank + 1};
      if (keeps(link)) boost::add_edge(id.index, link.to.index, arc, graph);
    }
  }
  return graph;
}

class ShortestPaths {
 public:
  ShortestPaths(const Graph& graph, std::size_t source)
      : graph_(graph), previous_(num_vertices(graph)), distance_(num_vertices(graph)) {
    boost::dijkstra_shortest_paths_no_color_map(graph, source,
                                                boost::weight_map(boost::get(&Arc::cost, graph))
                                                    .predecessor_map(previous_.data())
                                                    .distance_map(distance_.data()));
  }

  long distance(std::size_t target) const { return distance_[target]; }

  Links links_to(std::size_t target) const {
    Links links;
    for (; previous_[target] != target; target = previous_[target]) {
      links.push_back(graph_[boost::edge(previous_[target], target, graph_).first].link);
    }
    std::ranges::reverse(links);
    return links;
  }

 private:
  const Graph& graph_;
  std::vector<std::size_t> previous_;
  std::vector<long> distance_;
};

std::pair<long, Links> shortest_cycle(const Graph& graph, std::size_t through) {
  const ShortestPaths paths(graph, through);
  std::pair<long, Links> best{kUnreachable, {}};
  for (const auto edge : boost::make_iterator_range(boost::edges(graph))) {
    const std::size_t from = boost::source(edge, graph);
    if (boost::target(edge, graph) != through || paths.distance(from) == kUnreachable) continue;
    if (paths.distance(from) + graph[edge].cost >= best.first) continue;
    best = {paths.distance(from) + graph[edge].cost, paths.links_to(from)};
    best.second.push_back(graph[edge].link);
  }
  return best;
}

std::optional<WaitRoute> route_into_cycle(const WaitGraph& waits, const Table<NodeId, bool>& hopeless) {
  // One hopeless part of the property does not make another part's cycle less real.
  const Graph graph = graph_of(waits, [&](const Link& link) { return !hopeless[link.to]; });
  std::vector<NumberedEdge> edges;
  edges.reserve(boost::num_edges(graph));
  for (const auto edge : boost::make_iterator_range(boost::edges(graph)))
    edges.emplace_back(boost::source(edge, graph), boost::target(edge, graph));
  const std::vector<std::size_t> component = strong_components(waits.nodes.size(), edges);
  std::vector<bool> is_on_cycle(component.size());
  for (const auto& [from, to] : edges) {
    if (component[from] == component[to]) is_on_cycle[from] = true;
  }

  const ShortestPaths from_root(graph, 0);
  std::vector<std::size_t> entries;
  for (const NodeId id : waits.nodes.ids()) {
    const Node& node = waits.nodes[id];
    if (node.kind == Node::Kind::Step && is_on_cycle[id.index] &&
        from_root.distance(id.index) != kUnreachable) {
      entries.push_back(id.index);
    }
  }
  std::ranges::stable_sort(entries, {}, [&](std::size_t entry) { return from_root.distance(entry); });
  entries.resize(std::min(entries.size(), kMostCandidates));

  std::optional<WaitRoute> best;
  long best_cost = kUnreachable;
  for (const std::size_t entry : entries) {
    auto [cost, cycle] = shortest_cycle(graph, entry);
    // The nearer a cycle is to the property, the more surely it is what holds the property up.
    cost += 3 * from_root.distance(entry);
    if (cost >= best_cost) continue;
    best_cost = cost;
    best = WaitRoute{from_root.links_to(entry), std::move(cycle)};
  }
  return best;
}

WaitRoute route_to_dead_end(const WaitGraph& waits, const Table<NodeId, bool>& hopeless) {
  // A matter of timing is the explanation only where there is no other.
  const Graph graph =
      graph_of(waits, [&](const Link& link) { return hopeless[link.to] || !hopeless[NodeId(0)]; });
  const ShortestPaths from_root(graph, 0);
  std::optional<std::size_t> nearest;
  for (const NodeId id : waits.nodes.ids()) {
    if (!waits.nodes[id].links.empty() || from_root.distance(id.index) == kUnreachable) continue;
    if (!nearest || from_root.distance(id.index) < from_root.distance(*nearest)) nearest = id.index;
  }
  if (!nearest) throw InternalError("a wait graph has neither a cycle nor a dead end");
  return {from_root.links_to(*nearest)};
}

}  // namespace

WaitRoute choose_route(const WaitGraph& graph) {
  const Table<NodeId, bool> hopeless = find_hopeless(graph);
  std::optional<WaitRoute> route = route_into_cycle(graph, hopeless);
  return route ? *route : route_to_dead_end(graph, hopeless);
}

}  // namespace unwedge
