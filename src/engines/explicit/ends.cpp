#include "engines/explicit/ends.h"

#include <algorithm>

#include "engines/explicit/components.h"
#include "engines/explicit/waves.h"

namespace unwedge {

Ends::Ends(StateGraph& graph)
    : ends_(&graph.state_space().budget),
      members_(&graph.state_space().budget),
      is_good_(graph.state_space().size()) {
  Batch batch(graph.state_space().model, graph.state_space().marks);
  for_each_end(graph, StateId(0), [&](std::span<const StateId> states) {
    // Only a search that a limit cut short has these: loops that may merely put the way out off.
    if (is_pruned(batch, graph.state_space(), states)) return;
    ends_.push_back({static_cast<std::uint32_t>(members_.size()), static_cast<std::uint32_t>(states.size())});
    members_.insert(members_.end(), states.begin(), states.end());
  });

  const auto values = graph.state_space().evaluate(members_);
  for (End& end : ends_) {
    const EndVerdict worst = judge_end(graph.state_space().system, [&](PropertyId property) {
      const auto first = values[property].begin() + end.first_member;
      const auto met = std::count(first, first + end.size, true);
      return TruthInEnd{met > 0, met == end.size};
    });
    end.verdict = worst.verdict;
    end.property = worst.property.value_or(PropertyId());
    if (graph.state_space().model.stubborn() != nullptr && end.verdict != Verdict::Ok) {
      end.distance = static_cast<std::uint32_t>(graph.state_space().distance_to(members(end).front()));
    }
    for (const StateId state : members(end)) is_good_[state.index] = end.verdict == Verdict::Ok;
  }
  std::ranges::sort(
      ends_, {}, [&](const End& end) { return std::tuple(end.verdict, end.distance, members(end).front()); });
}

}  // namespace unwedge
