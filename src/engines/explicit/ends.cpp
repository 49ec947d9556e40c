#include "engines/explicit/ends.h"

#include <algorithm>

#include "engines/explicit/components.h"
#include "engines/explicit/waves.h"

namespace unwedge {

Verdict judge_end(Property::Kind kind, bool holds_somewhere, bool holds_throughout) {
  if (kind != Property::Kind::Goal && kind != Property::Kind::Recurring) return Verdict::Ok;
  if (!holds_somewhere) return Verdict::Deadlock;
  return kind == Property::Kind::Goal && !holds_throughout ? Verdict::Livelock : Verdict::Ok;
}

Ends::Ends(StateGraph& graph)
    : ends_(&graph.space().budget), members_(&graph.space().budget), is_good_(graph.space().size()) {
  Batch batch(graph.space().model, graph.space().marks);
  for_each_end(graph, StateId(0), [&](std::span<const StateId> states) {
    // Only a search that a limit cut short has these: loops that may merely put the way out off.
    if (is_pruned(batch, graph.space(), states)) return;
    ends_.push_back({static_cast<std::uint32_t>(members_.size()), static_cast<std::uint32_t>(states.size())});
    members_.insert(members_.end(), states.begin(), states.end());
  });

  const auto values = graph.space().evaluate(members_);
  for (End& end : ends_) {
    for (const PropertyId property : values.ids()) {
      const auto first = values[property].begin() + end.first_member;
      const auto met = std::count(first, first + end.size, true);
      const Verdict verdict =
          judge_end(graph.space().system.properties[property].kind, met > 0, met == end.size);
      if (verdict < end.verdict) {
        end.verdict = verdict;
        end.property = property;
      }
    }
    if (graph.space().model.stubborn() != nullptr && end.verdict != Verdict::Ok) {
      end.distance = static_cast<std::uint32_t>(graph.space().distance_to(members(end).front()));
    }
    for (const StateId state : members(end)) is_good_[state.index] = end.verdict == Verdict::Ok;
  }
  std::ranges::sort(
      ends_, {}, [&](const End& end) { return std::tuple(end.verdict, end.distance, members(end).front()); });
}

bool has_end_property(const System& system) {
  return std::ranges::any_of(system.properties, [](const Property& property) {
    return property.kind == Property::Kind::Goal || property.kind == Property::Kind::Recurring;
  });
}

}  // namespace unwedge
