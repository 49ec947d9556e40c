#include "explain/hang.h"

#include <algorithm>
#include <set>

#include "base/phrases.h"

namespace unwedge {
namespace {

const End& only_end(const Exploration& exploration) {
  exploration.require_complete();
  return exploration.ends()->all().front();
}

}  // namespace

Hang::Hang(std::shared_ptr<const CompiledSystem> plain, const State& entry, unsigned threads, Budget& budget)
    : own_exploration_(std::make_unique<Exploration>(
          std::move(plain),
          ExploreOptions{.threads = threads, .keep_going = true, .starts = {entry}, .with_trace = false},
          budget)),
      exploration_(own_exploration_.get()),
      system_(exploration_->system()),
      budget_(budget),
      end_(only_end(*exploration_)) {}

Hang::Hang(const System& own_steps, const Finding& finding, const State& entry, Budget& budget,
           std::uint64_t most_work)
    : large_end_(std::make_unique<symbolic::LargeEnd>(own_steps, entry, budget, most_work)),
      system_(own_steps),
      budget_(budget),
      end_{.verdict = finding.verdict, .property = *finding.property} {}

Hang::Hang(Exploration& exploration, const End& end)
    : exploration_(&exploration), system_(exploration.system()), budget_(exploration.budget()), end_(end) {}

std::optional<std::vector<State>> Hang::states(std::size_t most) const {
  if (large_end_ || members().size() > most) return std::nullopt;
  std::vector<State> states;
  for (const StateId id : members()) states.push_back(state_space().state(id));
  return states;
}

Waits Hang::waits(WriteIndex& writes, const TraceHistory* history) const {
  const Expressions& expressions = writes.expressions();
  return explain_waits(system_,
                       large_end_ ? EndStates(*large_end_, budget_, expressions)
                                  : EndStates(state_space(), members(), expressions),
                       writes, property(), history);
}

std::vector<StepId> Hang::steps_within() const {
  if (large_end_) return large_end_->enabled_steps();
  StateGraph& graph = exploration_->graph();
  std::vector<StepId> steps;
  Table<StepId, bool> listed(state_space().system.steps.size());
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
  if (large_end_) return large_end_->steps_falsifying(system_.properties[property()].condition);
  StateGraph& graph = exploration_->graph();
  const std::vector<bool> is_met = state_space().evaluate(members())[property()];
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

std::string Hang::cause(WriteIndex& writes) const {
  if (verdict() == Verdict::Deadlock) return waits(writes).cause();
  return "undone by " + system_.steps[steps_undoing_goal().front()].path.text(IndexStyle::Dropped);
}

}  // namespace unwedge
