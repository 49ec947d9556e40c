#include "engines/explicit/fairness.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/diagnostic.h"
#include "engines/explicit/components.h"

namespace unwedge {
namespace {

class LoopFinder {
 public:
  explicit LoopFinder(StateGraph& graph) : graph_(graph), system_(graph.state_space().system) {}

  std::optional<FairLoop> find() {
    const std::size_t states = graph_.state_space().size();
    std::pmr::vector<StateId> all(states, &graph_.state_space().budget);
    for (std::size_t index = 0; index < states; ++index) all[index] = StateId(index);
    values_ = graph_.state_space().evaluate(all);

    std::vector<PropertyId> goals;
    for (const PropertyId property : system_.properties.ids()) {
      const Property::Kind kind = system_.properties[property].kind;
      if (kind == Property::Kind::Goal) goals.push_back(property);
      if (kind != Property::Kind::Recurring) continue;
      std::vector<bool> is_false = values_[property];
      is_false.flip();
      search_components(is_false, {property});
    }
    if (!goals.empty()) search_components(std::vector<bool>(states, true), goals);
    if (best_) best_->steps = fair_walk(best_->start);
    return best_;
  }

 private:
  std::size_t actor_of(StepId step) const {
    const auto process = system_.steps[step].process;
    return process ? system_.steps.size() + process->index : step.index;
  }

  std::set<std::size_t> enabled_actors(StateId state) {
    std::set<std::size_t> actors;
    for (const Edge& edge : graph_.edges(state)) {
      if (graph_.is_own(edge)) actors.insert(actor_of(edge.step));
    }
    return actors;
  }

  void search_components(const std::vector<bool>& included, const std::vector<PropertyId>& properties) {
    for_each_component(graph_, included, [&](std::span<const StateId> members) {
      std::optional<std::pair<StateId, PropertyId>> nearest;
      for (const PropertyId property : properties) {
        const auto state =
            std::ranges::find_if(members, [&](StateId id) { return !values_[property][id.index]; });
        if (state != members.end() && (!nearest || *state < nearest->first)) nearest = {*state, property};
      }
      if (!nearest || (best_ && std::pair(best_->start, best_->property) < *nearest) || !is_fair(members))
        return;
      best_ = FairLoop{nearest->second, nearest->first};
      best_members_.assign(members.begin(), members.end());
    });
  }

  bool is_fair(std::span<const StateId> members) {
    const auto stays = [&](const Edge& edge) {
      return graph_.can_recur(edge) && std::ranges::binary_search(members, edge.to);
    };
    if (std::ranges::none_of(graph_.edges(members.front()), stays)) return false;
    std::set<std::size_t> owed = enabled_actors(members.front());
    for (const StateId state : members) {
      const std::span<const Edge> edges = graph_.edges(state);
      std::erase_if(owed, [&](std::size_t actor) {
        const auto is_its = [&](const Edge& edge) {
          return graph_.is_own(edge) && actor_of(edge.step) == actor;
        };
        return std::ranges::none_of(edges, is_its) ||
               std::ranges::any_of(edges, [&](const Edge& edge) { return is_its(edge) && stays(edge); });
      });
      if (owed.empty()) return true;
    }
    return false;
  }

  /// Walks to the nearest turn or pause of an actor that is still owed one, until none is, and then home.
  std::vector<StepId> fair_walk(StateId start) {
    std::set<std::size_t> owed = enabled_actors(start);
    std::map<StateId, std::set<std::size_t>> enabled;
    for (const StateId state : best_members_) enabled[state] = enabled_actors(state);
    const auto stays = [&](const Edge& edge) { return graph_.can_recur(edge) && enabled.contains(edge.to); };
    const auto settles = [&](const Edge& edge, std::size_t actor) {
      return actor_of(edge.step) == actor || !enabled[edge.to].contains(actor);
    };

    std::vector<StepId> steps;
    StateId at = start;
    while (!owed.empty() || at != start) {
      const auto walk = graph_.shortest_walk_along(at, stays, [&](const Edge& edge) {
        if (owed.empty()) return edge.to == start;
        return std::ranges::any_of(owed, [&](std::size_t actor) { return settles(edge, actor); });
      });
      if (!walk) throw InternalError("a fair component has no fair loop");
      for (const Edge& edge : *walk) {
        std::erase_if(owed, [&](std::size_t actor) { return settles(edge, actor); });
        steps.push_back(edge.step);
        at = edge.to;
      }
    }
    return steps;
  }

  StateGraph& graph_;
  const System& system_;
  Table<PropertyId, std::vector<bool>> values_;
  std::optional<FairLoop> best_;
  std::vector<StateId> best_members_;
};

}  // namespace

std::optional<FairLoop> find_starving_loop(StateGraph& graph) {
  return LoopFinder(graph).find();
}

}  // namespace unwedge
