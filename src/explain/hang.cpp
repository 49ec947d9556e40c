#include "explain/hang.h"

#include <algorithm>
#include <set>

#include "explain/waits.h"
#include "system/describe.h"

namespace unwedge {
namespace {

const End& only_end(const Exploration& exploration) {
  exploration.require_complete();
  return exploration.ends()->all().front();
}

}  // namespace

Hang::Hang(std::shared_ptr<const Model> plain, const State& entry, unsigned threads, Budget& budget,
           std::uint64_t most_work)
    : own_exploration_(std::make_unique<Exploration>(std::move(plain),
                                                     ExploreOptions{.threads = threads,
                                                                    .keep_going = true,
                                                                    .starts = {entry},
                                                                    .most_work = most_work,
                                                                    .with_trace = false},
                                                     budget)),
      exploration_(*own_exploration_),
      end_(only_end(exploration_)) {}

Hang::Hang(Exploration& exploration, const End& end) : exploration_(exploration), end_(end) {}

std::vector<StepId> Hang::steps_within() const {
  StateGraph& graph = exploration_.graph();
  std::vector<StepId> steps;
  Table<StepId, bool> listed(space().system.steps.size());
  for (const StateId state : members()) {
    for (const Edge& edge : graph.edges(state)) {
      if (!graph.is_own(edge) || listed[edge.step]) continue;
      listed[edge.step] = true;
      steps.push_back(edge.step);
    }
  }
  return steps;
}

std::vector<StepId> Hang::steps_undoing_goal() const {
  StateGraph& graph = exploration_.graph();
  const std::vector<bool> is_met = space().evaluate(members())[property()];
  std::set<StepId> steps;
  for (std::size_t index = 0; index < is_met.size(); ++index) {
    if (!is_met[index]) continue;
    for (const Edge& edge : graph.edges(members()[index])) {
      if (graph.is_own(edge) && !is_met[std::ranges::lower_bound(members(), edge.to) - members().begin()]) {
        steps.insert(edge.step);
      }
    }
  }
  return {steps.begin(), steps.end()};
}

std::string Hang::cause(Writes& writes) const {
  if (verdict() == Verdict::Deadlock) return explain_waits(space(), members(), writes, property()).cause();
  return "undone by " + without_indexes(space().system.steps[steps_undoing_goal().front()].name);
}

}  // namespace unwedge
