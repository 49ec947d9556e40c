#include "explain/good_end_reachability.h"

namespace unwedge {

GoodEndReachability::GoodEndReachability(Exploration& exploration)
    : exploration_(&exploration), marks_(exploration.states(), Mark::Unknown, &exploration.budget()) {}

GoodEndReachability::GoodEndReachability(Engine& own_steps, std::uint64_t most_work)
    : engine_(&own_steps), follow_ups_(most_work) {}

bool GoodEndReachability::can_end_well(const State& state) {
  if (engine_ != nullptr) return ask(state, false).can_end_well.value_or(false);
  return exploration_->ends()->has_good() && search_graph(exploration_->state_space()->find(state));
}

Outcome GoodEndReachability::ask(const State& state, bool with_trace) {
  return follow_ups_.require(*engine_,
                             {.aim = Query::Aim::GoodEnd, .starts = {state}, .with_trace = with_trace});
}

bool GoodEndReachability::search_graph(StateId state) {
  StateGraph& graph = exploration_->graph();
  struct Frame {
    StateId state;
    std::uint32_t next_edge = 0;
  };
  std::pmr::vector<Frame> stack(&graph.state_space().budget);
  std::pmr::vector<StateId> opened(&graph.state_space().budget);
  const auto enter = [&](StateId next) {
    if (marks_[next.index] == Mark::Hopeful || exploration_->ends()->is_good(next)) return true;
    if (marks_[next.index] == Mark::Unknown) {
      marks_[next.index] = Mark::Open;
      opened.push_back(next);
      stack.push_back({next});
    }
    return false;
  };

  bool found = enter(state);
  while (!found && !stack.empty()) {
    const std::span<const Edge> edges = graph.edges(stack.back().state);
    if (stack.back().next_edge == edges.size()) {
      stack.pop_back();
    } else if (const Edge edge = edges[stack.back().next_edge++]; graph.is_own(edge)) {
      found = enter(edge.to);
    }
  }
  // After a success, a state that was left may still lead back onto the stack, so it is unknown again.
  for (const StateId id : opened) marks_[id.index] = found ? Mark::Unknown : Mark::Doomed;
  for (const Frame& frame : stack) marks_[frame.state.index] = Mark::Hopeful;
  return found;
}

std::vector<StepId> GoodEndReachability::lucky_walk(const State& from) {
  if (engine_ != nullptr) return ask(from, true).to_good_end.value().steps;
  std::vector<StepId> steps;
  const StateId start = exploration_->state_space()->find(from);
  if (exploration_->ends()->is_good(start)) return steps;
  const auto walk = exploration_->graph().shortest_walk(
      start, [&](StateId state) { return marks_[state.index] != Mark::Doomed; },
      [&](const Edge& edge) { return exploration_->ends()->is_good(edge.to); });
  for (const Edge& edge : walk.value()) steps.push_back(edge.step);
  return steps;
}

}  // namespace unwedge
