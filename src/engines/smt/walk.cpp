#include "engines/smt/walk.h"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "engines/tuning.h"

namespace unwedge::smt {

std::optional<StepId> take_random_step(const System& system, State& state, const StepFilter& may_take,
                                       std::mt19937_64& random) {
  std::vector<StepId> untried;
  untried.reserve(system.steps.size());
  for (std::size_t index = 0; index < system.steps.size(); ++index) untried.emplace_back(index);
  while (!untried.empty()) {
    std::swap(untried[random() % untried.size()], untried.back());
    const StepId id = untried.back();
    untried.pop_back();
    if (!may_take(system.steps[id])) continue;
    if (auto next = try_step(system, id, state); next && *next != state) {
      state = std::move(*next);
      return id;
    }
  }
  return std::nullopt;
}

std::size_t most_nearby_states(const System& system) {
  return 100 + tuning::kMostNearbyEvaluations / (1 + system.steps.size() + system.variables.size());
}

std::size_t EndFinder::number(const State& state) {
  const std::size_t node = states_.add(state).first;
  add_new_nodes();
  return node;
}

void EndFinder::add_new_nodes() {
  memory_.add((states_.size() - nodes_.size()) *
              (2 * sizeof(Node) + system_.variables.size() * sizeof(Value)));
  nodes_.resize(states_.size());
}

EndFinder::Edges EndFinder::edges(std::size_t node, bool with_timeouts) {
  const auto steps_from_here = [&](bool timeouts) {
    if (nodes_.size() > most_nearby_states(system_) + system_.steps.size()) throw TooLarge();
    effort_.spend(1 + system_.steps.size() / 4);
    Edges found = states_.expand(
        system_, node, [&](const Step& step) { return step.is_own() && is_prompt(step) != timeouts; });
    add_new_nodes();
    return found;
  };
  if (!nodes_[node].prompt) {
    Edges prompt = steps_from_here(false);
    nodes_[node].prompt = std::move(prompt);
  }
  if (!with_timeouts) return *nodes_[node].prompt;
  if (!nodes_[node].all) {
    Edges all = steps_from_here(true);
    if (!all.empty() && !is_quiet(node)) all.clear();
    all.insert(all.begin(), nodes_[node].prompt->begin(), nodes_[node].prompt->end());
    nodes_[node].all = std::move(all);
  }
  return *nodes_[node].all;
}

bool EndFinder::is_quiet(std::size_t node) {
  if (!nodes_[node].is_quiet) {
    for (const std::size_t member : first_end(node, false)) nodes_[member].is_quiet = true;
    if (!nodes_[node].is_quiet) nodes_[node].is_quiet = false;
  }
  return *nodes_[node].is_quiet;
}

/// Tarjan's algorithm, up to the first component that it completes: nothing leads out of that one. All that
/// can be reached is mostly far too much to list, as base/strong_components.h would need.
std::vector<std::size_t> EndFinder::first_end(std::size_t start, bool with_timeouts) {
  struct Visit {
    std::size_t rank = 0;
    std::size_t lowest = 0;
    Edges left;
  };
  std::vector<std::size_t> order;
  std::unordered_map<std::size_t, std::size_t> ranks;
  std::vector<Visit> stack;
  const auto enter = [&](std::size_t node) {
    stack.push_back({order.size(), order.size(), edges(node, with_timeouts)});
    ranks.emplace(node, order.size());
    order.push_back(node);
  };
  for (enter(start);;) {
    Visit& visit = stack.back();
    if (!visit.left.empty()) {
      const std::size_t to = visit.left.back().node;
      visit.left.pop_back();
      if (const auto seen = ranks.find(to); seen != ranks.end()) {
        visit.lowest = std::min(visit.lowest, seen->second);
      } else {
        enter(to);
      }
      continue;
    }
    const std::size_t lowest = visit.lowest;
    if (lowest == visit.rank) return {order.begin() + std::ptrdiff_t(lowest), order.end()};
    stack.pop_back();
    stack.back().lowest = std::min(stack.back().lowest, lowest);
  }
}

EndFinder::End EndFinder::end_from(const State& state, bool with_timeouts) {
  const std::size_t start = number(state);
  const std::vector<std::size_t> found = first_end(start, with_timeouts);
  const std::set<std::size_t> members(found.begin(), found.end());

  // The shortest way in, among the states whose steps are known.
  SearchTree<std::size_t> ways;
  std::size_t at = ways.add(start).first;
  for (; !members.contains(ways[at]); ++at) {
    const std::optional<Edges>& known = with_timeouts ? nodes_[ways[at]].all : nodes_[ways[at]].prompt;
    for (const auto& [step, to] : known.value_or(Edges())) ways.add(to, {{step, at}});
  }
  End end{.entry = states_[ways[at]]};
  for (const auto& edge : ways.path_to(at)) end.way_in.push_back(edge.step);
  for (const std::size_t member : members) end.members.push_back(states_[member]);
  return end;
}

void shorten(const System& system, Path& path, const PathTest& stands, Effort& effort) {
  const std::uint64_t until = effort.spent() + tuning::kEffortForShortening;
  const auto try_without = [&](std::size_t begin, std::size_t end) {
    effort.spend(path.steps.size() * (1 + system.variables.size() / 64));
    std::vector<StepId> steps;
    std::vector<State> states{path.start};
    for (std::size_t at = 0; at < path.steps.size(); ++at) {
      if (at >= begin && at < end) continue;
      if (auto next = try_step(system, path.steps[at], states.back())) {
        steps.push_back(path.steps[at]);
        states.push_back(std::move(*next));
      }
    }
    if (!stands(steps, states)) return false;
    path.steps = std::move(steps);
    return true;
  };
  for (std::size_t run = 1; run <= tuning::kMostStepsDroppedTogether && effort.spent() < until;) {
    bool is_shorter = false;
    for (std::size_t at = path.steps.size(); at-- > 0 && effort.spent() < until;) {
      if (at + run <= path.steps.size() && try_without(at, at + run)) is_shorter = true;
    }
    run = is_shorter ? 1 : run + 1;
  }
}

}  // namespace unwedge::smt
