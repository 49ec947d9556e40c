#include "commands/conform/prognosis.h"

#include <algorithm>
#include <set>

#include "explain/explainer.h"
#include "explain/narrate.h"
#include "system/end_verdict.h"
#include "system/replay.h"

namespace unwedge::conform {
namespace {

using Outlook = Conformance::Outlook;

/// Returns whether there is a moment at which some invariant is false in every state that the log allows.
bool add_violation(const Moves& moves, const Follower& follower, Conformance& told) {
  const System& system = moves.system();
  for (std::size_t level = 0; level < follower.levels().size(); ++level) {
    for (const PropertyId id : system.properties.ids()) {
      const Property& property = system.properties[id];
      const auto is_kept = [&](PlaceId place) {
        return holds(system, property.condition, moves.state(place));
      };
      if (property.kind != Property::Kind::Invariant ||
          std::ranges::any_of(follower.levels()[level], is_kept))
        continue;
      std::vector<Visit> way = follower.way_to(last_visits(moves, follower).front());
      way.erase(std::ranges::find_if_not(way, is_kept, &Visit::place) + 1, way.end());
      Explanation finding{.verdict = Verdict::Violation, .property = refer_to(system, id)};
      finding.start = visible_values(system, moves.state(way.front().place));
      finding.trace = narrate(system, path_along(moves, way));
      told.outlook = Outlook::Violated;
      if (level > 0) told.turning_point = level - 1;
      told.check.findings.push_back(std::move(finding));
      return true;
    }
  }
  return false;
}

/// What the system's own steps can do from some states on.
class Future {
 public:
  Future(const System& own_steps, const Moves& moves, const std::set<PlaceId>& places, unsigned threads)
      : moves_(moves), exploration_(own_steps, options_for(moves, places, threads), moves.budget()) {
    exploration_.require_complete();
    if (exploration_.verdict() == Verdict::Invalid)
      throw InputError({*narrate(own_steps, *exploration_.finding()).error});
    prospects_.emplace(exploration_);
  }

  bool is_lost(PlaceId place) { return !prospects_->can_end_well(moves_.state(place)); }
  Exploration& exploration() { return exploration_; }

 private:
  static ExploreOptions options_for(const Moves& moves, const std::set<PlaceId>& places, unsigned threads) {
    ExploreOptions options{.threads = threads, .keep_going = true};
    for (const PlaceId place : places) options.starts.push_back(moves.state(place));
    return options;
  }

  const Moves& moves_;
  Exploration exploration_;
  std::optional<Prospects> prospects_;
};

/// The system without faults, in which each of the places counts as a start too.
System starting_from(const Moves& moves, const std::set<PlaceId>& places) {
  System system = without_faults(moves.system());
  system.fault_budgets.clear();
  for (const PlaceId place : places) {
    for (const VariableId id : system.variables.ids()) {
      std::vector<Value>& initial = system.variables[id].initial;
      if (std::ranges::count(initial, moves.state(place)[id]) == 0) initial.push_back(moves.state(place)[id]);
    }
  }
  return system;
}

/// The nearest hang from the end of the way, with a trace that begins at the way's start.
Explanation explain_hang(const Moves& moves, const std::vector<Visit>& way, unsigned threads,
                         std::vector<Warning>& warnings) {
  const System system = starting_from(moves, {way.back().place});
  Future future(system, moves, {way.back().place}, threads);
  Exploration& exploration = future.exploration();
  const Finding rest = exploration.finding_in(exploration.ends()->all().front());
  Explanation told = Explainer(exploration, threads, Explainer::Depth::Full, warnings).explain(rest);
  std::erase_if(warnings, [](const Warning& warning) { return warning.code == "stuck-from-the-start"; });

  Path whole = path_along(moves, way);
  whole.steps.insert(whole.steps.end(), rest.path->steps.begin(), rest.path->steps.end());
  told.start = visible_values(system, whole.start);
  told.start_choices.clear();
  told.trace = narrate(moves.system(), whole);
  told.certainty.reset();
  told.point_of_no_return.reset();
  return told;
}

PointOfNoReturn no_return_along(Moves& moves, const std::vector<Visit>& way, Future& future) {
  PointOfNoReturn point;
  std::size_t steps = 0;
  for (std::size_t index = 1; index < way.size(); ++index) {
    if (!way[index].step) continue;
    ++steps;
    if (future.is_lost(way[index - 1].place) || !future.is_lost(way[index].place)) continue;
    point = {steps - 1};
    for (const Move& move : moves.from(way[index - 1].place)) {
      const Step& step = moves.system().steps[move.step];
      if (step.kind == Step::Kind::Ordinary && !future.is_lost(move.to)) point.instead.push_back(step.name);
    }
  }
  return point;
}

}  // namespace

std::vector<VisitId> last_visits(const Moves& moves, const Follower& follower) {
  std::vector<VisitId> settled;
  std::vector<VisitId> owing;
  for (const auto& [moment, visits] : follower.last()) {
    for (const VisitId id : visits)
      (moves.picture(follower.visit(id).place) == moment.picture ? settled : owing).push_back(id);
  }
  settled.insert(settled.end(), owing.begin(), owing.end());
  return settled;
}

void add_prognosis(Moves& moves, const Follower& follower, unsigned threads, Conformance& told) {
  if (add_violation(moves, follower, told) || !has_end_property(moves.system())) return;
  const std::vector<std::vector<PlaceId>>& levels = follower.levels();
  std::set<PlaceId> places(levels.back().begin(), levels.back().end());
  std::vector<VisitId> lost = last_visits(moves, follower);
  {
    const System system = starting_from(moves, places);
    Future future(system, moves, places, threads);
    told.lost_states = std::ranges::count_if(places, [&](PlaceId place) { return future.is_lost(place); });
    std::erase_if(lost, [&](VisitId id) { return !future.is_lost(follower.visit(id).place); });
  }
  told.outlook = lost.empty()                       ? Outlook::Open
                 : told.lost_states < places.size() ? Outlook::MaybeLost
                                                    : Outlook::Lost;
  if (lost.empty()) return;
  const std::vector<Visit> way = follower.way_to(lost.front());
  told.events = retell(moves, way);
  Explanation& finding =
      told.check.findings.emplace_back(explain_hang(moves, way, threads, told.check.warnings));

  for (const std::vector<PlaceId>& level : levels) places.insert(level.begin(), level.end());
  for (const Visit& visit : way) places.insert(visit.place);
  const System system = starting_from(moves, places);
  Future future(system, moves, places, threads);
  finding.point_of_no_return = no_return_along(moves, way, future);
  for (std::size_t level = 0; level + 1 < levels.size() && told.outlook == Outlook::Lost; ++level) {
    if (!std::ranges::all_of(levels[level], [&](PlaceId place) { return future.is_lost(place); }))
      told.turning_point = level;
  }
}

}  // namespace unwedge::conform
