#include "explain/prospects.h"

#include <algorithm>

namespace unwedge {

bool has_good_end(const Ends& ends) {
  return !ends.all().empty() && ends.all().back().verdict == Verdict::Ok;
}

Prospects::Prospects(Exploration& exploration, unsigned threads)
    : exploration_(exploration),
      ends_(*exploration.ends()),
      threads_(threads),
      is_reduced_(exploration.reductions() != Reductions()),
      marks_(is_reduced_ ? 0 : exploration.states(), Mark::Unknown, &exploration.budget()) {}

bool Prospects::can_end_well(const State& state) {
  if (!has_good_end(ends_)) return false;
  return is_reduced_ ? has_good_end(*explore_from(state)->ends())
                     : search_graph(exploration_.space()->find(state));
}

std::unique_ptr<Exploration> Prospects::explore_from(const State& state) {
  if (!own_model_) {
    own_model_ = std::make_shared<const Model>(own_steps_.emplace(without_faults(exploration_.system())),
                                               exploration_.reductions(), exploration_.budget());
  }
  auto from_there = std::make_unique<Exploration>(
      own_model_,
      ExploreOptions{.threads = threads_, .keep_going = true, .starts = {state}, .with_trace = false},
      exploration_.budget());
  from_there->require_complete();
  return from_there;
}

bool Prospects::search_graph(StateId state) {
  StateGraph& graph = exploration_.graph();
  struct Frame {
    StateId state;
    std::uint32_t next_edge = 0;
  };
  std::pmr::vector<Frame> stack(&graph.space().budget);
  std::pmr::vector<StateId> opened(&graph.space().budget);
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

std::vector<StepId> Prospects::lucky_walk(const State& from) {
  if (is_reduced_) {
    const std::unique_ptr<Exploration> from_there = explore_from(from);
    const Ends& ends = *from_there->ends();
    return from_there
        ->path_to(ends.members(*std::ranges::find(ends.all(), Verdict::Ok, &End::verdict)).front())
        .steps;
  }
  std::vector<StepId> steps;
  const StateId start = exploration_.space()->find(from);
  if (ends_.is_good(start)) return steps;
  const auto walk = exploration_.graph().shortest_walk(
      start, [&](StateId state) { return marks_[state.index] != Mark::Doomed; },
      [&](const Edge& edge) { return ends_.is_good(edge.to); });
  for (const Edge& edge : walk.value()) steps.push_back(edge.step);
  return steps;
}

}  // namespace unwedge
