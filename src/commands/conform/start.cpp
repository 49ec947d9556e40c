#include "commands/conform/start.h"

#include <algorithm>
#include <map>

namespace unwedge::conform {
namespace {

std::size_t least_set_up(const ObservedGraph& graph, const std::vector<NodeId>& initial,
                         std::span<const Observation> observations, std::optional<Time> since) {
  std::size_t count = 0;
  for (std::size_t index = 0; index < observations.size(); ++index) {
    const Observation& seen = observations[index];
    const std::optional<FieldId> presence = graph.view().objects[seen.object].presence;
    const auto has_it = [&](NodeId node) { return !presence || graph.snapshot(node)[*presence]; };
    if ((seen.is_first_creation && std::ranges::all_of(initial, has_it)) ||
        (since && seen.request.finished < *since)) {
      count = index + 1;
    }
  }
  return count;
}

/// No field shows a step that an answer reports, so each object's last such answer outlives the set-up.
NodeId with_reported_steps(ObservedGraph& graph, NodeId node, std::span<const Observation> set_up) {
  std::map<ObjectId, const Observation*> last;
  for (const Observation& seen : set_up) {
    const auto has_via = [&](std::size_t index) { return !graph.view().answers[index].via.empty(); };
    if (std::ranges::any_of(seen.answers, has_via)) last[seen.object] = &seen;
  }
  for (const auto& entry : last) {
    const Observation& answer = *entry.second;
    if (graph.agrees_with(node, answer)) continue;
    const std::vector<ObservedEdge>& edges = graph.from(node);
    const auto edge = std::ranges::find_if(edges, [&](const ObservedEdge& each) {
      return each.changes.empty() && graph.is_reported_by(each.step, answer) &&
             graph.agrees_with(each.to, answer);
    });
    if (edge != edges.end()) node = edge->to;
  }
  return node;
}

}  // namespace

Start find_start(ObservedGraph& graph, std::span<const Observation> observations, std::optional<Time> since) {
  std::vector<NodeId> initial;
  for_each_initial_state(graph.system(), [&](const State& state) {
    initial.push_back(graph.add(state));
    return true;
  });
  std::vector<Snapshot> logged;
  logged.reserve(initial.size());
  for (const NodeId node : initial) logged.push_back(graph.snapshot(node));

  const std::size_t least = least_set_up(graph, initial, observations, since);
  for (Start start;; ++start.set_up) {
    for (std::size_t index = 0; index < initial.size() && start.set_up >= least; ++index) {
      std::vector<std::string> lacks =
          differences(graph.system(), logged[index], graph.snapshot(initial[index]));
      if (lacks.empty()) {
        start.nodes.push_back(with_reported_steps(graph, initial[index], observations.first(start.set_up)));
      } else if (start.lacks.empty() || lacks.size() < start.lacks.size()) {
        start.lacks = std::move(lacks);
      }
    }
    if (!start.nodes.empty() || start.set_up == observations.size()) return start;
    for (Snapshot& snapshot : logged)
      snapshot = snapshot_after(graph.view(), snapshot, observations[start.set_up]);
  }
}

}  // namespace unwedge::conform
