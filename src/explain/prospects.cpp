#include "explain/prospects.h"

#include <algorithm>

namespace unwedge {

Prospects::Prospects(StateGraph& graph, const Ends& ends)
    : graph_(graph),
      ends_(ends),
      marks_(graph.space().size(), ends.all().back().verdict == Verdict::Ok ? Mark::Unknown : Mark::Doomed,
             &graph.space().budget) {}

bool Prospects::can_end_well(StateId state) {
  struct Frame {
    StateId state;
    std::uint32_t next_edge = 0;
  };
  std::pmr::vector<Frame> stack(&graph_.space().budget);
  std::pmr::vector<StateId> opened(&graph_.space().budget);
  const auto enter = [&](StateId next) {
    if (marks_[next.index] == Mark::Hopeful || ends_.is_good(next)) return true;
    if (marks_[next.index] == Mark::Unknown) {
      marks_[next.index] = Mark::Open;
      opened.push_back(next);
      stack.push_back({next});
    }
    return false;
  };

  bool found = enter(state);
  while (!found && !stack.empty()) {
    const std::span<const Edge> edges = graph_.edges(stack.back().state);
    if (stack.back().next_edge == edges.size()) {
      stack.pop_back();
    } else if (const Edge edge = edges[stack.back().next_edge++]; graph_.is_own(edge)) {
      found = enter(edge.to);
    }
  }
  // After a success, a state that was left may still lead back onto the stack, so it is unknown again.
  for (const StateId id : opened) marks_[id.index] = found ? Mark::Unknown : Mark::Doomed;
  for (const Frame& frame : stack) marks_[frame.state.index] = Mark::Hopeful;
  return found;
}

std::vector<StepId> Prospects::lucky_walk(StateId from) {
  std::vector<StepId> steps;
  if (ends_.is_good(from)) return steps;
  const auto walk = graph_.shortest_walk(
      from, [&](StateId state) { return marks_[state.index] != Mark::Doomed; },
      [&](const Edge& edge) { return ends_.is_good(edge.to); });
  for (const Edge& edge : walk.value()) steps.push_back(edge.step);
  return steps;
}

std::vector<bool> reached_without_faults(StateGraph& graph) {
  const StateSpace& space = graph.space();
  std::vector<bool> reached(space.size());
  std::pmr::vector<StateId> queue(&space.budget);
  for (std::size_t start = 0; start < space.starts(); ++start) {
    reached[start] = true;
    queue.emplace_back(start);
  }
  for (std::size_t at = 0; at < queue.size(); ++at) {
    for (const Edge& edge : graph.edges(queue[at])) {
      if (!graph.is_own(edge) || reached[edge.to.index]) continue;
      reached[edge.to.index] = true;
      queue.push_back(edge.to);
    }
  }
  return reached;
}

}  // namespace unwedge
