// Moves and skips, among the steps of a process that lie a short way apart.

#include <algorithm>

#include "commands/fix/heuristics.h"
#include "commands/fix/tuning.h"
#include "system/positions.h"

namespace unwedge::fix {
namespace {

/// The ways through one scenario's processes, onwards in the text and with nothing going wrong.
class Routes {
 public:
  using Route = std::vector<StepId>;

  explicit Routes(const System& system) : system_(system) {
    for (const StepId id : system.steps.ids()) {
      const Step& step = system.steps[id];
      if (step.process) moves_[{*step.process, position_before(system, step)}].push_back(id);
    }
  }

  /// The step, and those that the process could take in its place.
  const std::vector<StepId>& rivals(StepId id) const {
    const Step& step = system_.steps[id];
    return moves_.at({*step.process, position_before(system_, step)});
  }

  /// The shortest route to each step that can follow, without passing `avoided`. The first is the step alone.
  std::vector<Route> from(StepId first, std::optional<StepId> avoided = std::nullopt) const {
    std::vector<Route> routes = {{first}};
    std::set<StepId> seen;
    for (std::size_t index = 0; index < routes.size(); ++index) {
      const StepId id = routes[index].back();
      const auto next = moves_.find({*system_.steps[id].process, position_after(system_, system_.steps[id])});
      if (next == moves_.end() || routes[index].size() > 2 * kLongestStretch) continue;
      for (const StepId each : next->second) {
        const Step::Kind kind = system_.steps[each].kind;
        if (each <= id || each == avoided || (kind != Step::Kind::Ordinary && kind != Step::Kind::Branch))
          continue;
        if (!seen.insert(each).second) continue;
        Route longer = routes[index];
        longer.push_back(each);
        routes.push_back(std::move(longer));
      }
    }
    return routes;
  }

  /// Whether the route's ends run as a pair, so that a step can move from one to the other and still run.
  bool is_straight(const Route& route) const {
    const auto leads_to_last = [&](StepId id) {
      return std::ranges::any_of(from(id), [&](const Route& each) { return each.back() == route.back(); });
    };
    for (const StepId id : route) {
      if (system_.steps[id].kind == Step::Kind::Branch && !std::ranges::all_of(rivals(id), leads_to_last))
        return false;
    }
    std::set<StepId> beyond;
    for (const Route& each : from(route.back())) beyond.insert(each.back());
    const auto rejoins = [&](const Route& each) { return beyond.contains(each.back()); };
    return std::ranges::none_of(from(route.front(), route.back()), rejoins) &&
           std::ranges::none_of(rivals(route.front()), [&](StepId id) {
             return system_.steps[id].kind == Step::Kind::Ordinary && id != route.front() &&
                    leads_to_last(id);
           });
  }

 private:
  const System& system_;
  std::map<std::pair<ProcessId, Value>, std::vector<StepId>> moves_;
};

class FlowSuggester {
 public:
  FlowSuggester(const Heuristics& heuristics, ScenarioId scenario, std::vector<Candidate>& candidates)
      : heuristics_(heuristics),
        sites_(heuristics.catalog().sites),
        scenario_(scenario),
        system_(heuristics.catalog().subject.system(scenario)),
        routes_(system_),
        candidates_(candidates) {}

  void run() {
    for (const SiteId site : sites_.all().ids()) {
      const std::vector<StepId>& steps = sites_[site].steps[scenario_];
      if (steps.empty() || sites_[site].is_remedy || !is_in_process(site)) continue;
      const std::vector<Candidate> skips = skips_of(site);
      std::set<SiteId> lasts;
      for (const Routes::Route& route : routes_.from(steps.front())) {
        const std::vector<SiteId> stretch = sites_along(route);
        if (stretch.empty() || !lasts.insert(stretch.back()).second) continue;
        add_moves(route, stretch);
        add_skips(route, stretch, skips);
      }
    }
  }

 private:
  bool is_in_process(SiteId site) const {
    const Systems& systems = heuristics_.catalog().subject.systems();
    return std::ranges::all_of(systems.ids(), [&](ScenarioId scenario) {
      return std::ranges::all_of(sites_[site].steps[scenario],
                                 [&](StepId id) { return systems[scenario].steps[id].process.has_value(); });
    });
  }

  /// Empty if the route is too long, ends in a test, or has a step that may not be changed.
  std::vector<SiteId> sites_along(const Routes::Route& route) const {
    std::vector<SiteId> stretch;
    for (const StepId id : route) {
      if (system_.steps[id].kind == Step::Kind::Branch && id != route.back()) continue;
      const auto site = sites_.of(scenario_, id).site;
      if (!site || !is_in_process(*site) || stretch.size() == kLongestStretch) return {};
      stretch.push_back(*site);
    }
    return stretch;
  }

  bool stands_once(SiteId site, StepId step) const {
    return std::ranges::all_of(sites_[site].steps[scenario_], [&](StepId id) {
      return system_.steps[id].process != system_.steps[step].process ||
             std::ranges::count(routes_.rivals(step), id) > 0;
    });
  }

  bool has_no_rival(SiteId site, StepId step) const {
    return std::ranges::all_of(routes_.rivals(step),
                               [&](StepId id) { return sites_.of(scenario_, id).site == site; });
  }

  bool passes_a_wait(const std::vector<SiteId>& stretch) const {
    return std::any_of(stretch.begin(), stretch.end() - 1,
                       [&](SiteId site) { return !sites_[site].has_effects; });
  }

  void add_moves(const Routes::Route& route, const std::vector<SiteId>& stretch) {
    const SiteId first = stretch.front();
    const SiteId last = stretch.back();
    if (first == last || !stands_once(first, route.front()) || !stands_once(last, route.back()) ||
        !routes_.is_straight(route))
      return;
    const int cost = kChangeCost + heuristics_.surcharge(first) + static_cast<int>(stretch.size()) / 3;
    const auto add = [&](const Change& change, int extra) {
      if (heuristics_.reach(change) > 0) candidates_.push_back({change, cost + extra});
    };
    const bool can_delay_first = has_no_rival(first, route.front());
    if (can_delay_first)
      add({Change::Kind::MoveAfter, {first, last}}, sites_[first].has_effects ? 0 : kForGivingUpAWait);
    if (has_no_rival(last, route.back()) && (route.size() > 2 || !can_delay_first))
      add({Change::Kind::MoveBefore, {last, first}}, 1 + (passes_a_wait(stretch) ? kForGivingUpAWait : 0));
  }

  void add_skips(const Routes::Route& route, const std::vector<SiteId>& stretch,
                 const std::vector<Candidate>& skips) {
    // To stop just past a bare test that opens a branch would run that branch untested.
    const auto is_alternative = [&](StepId id) {
      return system_.steps[id].kind == Step::Kind::Ordinary &&
             sites_.of(scenario_, id).site != stretch.back();
    };
    if (!sites_[stretch.back()].has_effects &&
        std::ranges::any_of(routes_.rivals(route.back()), is_alternative))
      return;
    const int extra =
        static_cast<int>(stretch.size()) / 2 + (sites_[stretch.front()].has_effects ? 0 : kForGivingUpAWait);
    for (const Candidate& skip : skips)
      candidates_.push_back({{Change::Kind::Skip, stretch, skip.change.condition}, skip.cost + extra});
  }

  /// Whether it says only that the process is running, or that a bare wait is not over.
  bool repeats_guard(SiteId site, ConditionId id) const {
    const Expressions& pool = heuristics_.catalog().conditions.pool(scenario_);
    std::vector<ExprId> tested;
    for (const Conjunct& part : system_.steps[sites_[site].steps[scenario_].front()].guard) {
      if (part.origin == Conjunct::Origin::Running || !sites_[site].has_effects)
        tested.push_back(part.condition);
    }
    return std::ranges::includes(
        pool.variables_in(tested),
        pool.variables_in({heuristics_.catalog().conditions[id].expr(scenario_, 0)}));
  }

  /// The best conditions under which to skip from the site on.
  std::vector<Candidate> skips_of(SiteId site) const {
    const std::size_t full_reach = heuristics_.reach({Change::Kind::Skip, {site}});
    if (full_reach == 0) return {};
    ScenarioGraph::Bits ends_well;
    for (const ScenarioAnalysis& analysis : heuristics_.analyses()) {
      for (const std::size_t arc : heuristics_.arcs(site, analysis.scenario))
        ends_well.push_back(!analysis.scenario_graph->is_lost(analysis.scenario_graph->arcs()[arc].to));
    }
    std::set<std::pair<ScenarioGraph::Bits, std::size_t>> seen;
    std::vector<Candidate> skips;
    for (const ConditionId id : heuristics_.conditions_for(site)) {
      const Change change{Change::Kind::Skip, {site}, id};
      const std::size_t reach = heuristics_.reach(change);
      if (reach == 0 || repeats_guard(site, id)) continue;
      const ScenarioGraph::Bits truth = heuristics_.truth_on_arcs(site, id);
      // With no fault to account for it, a condition that always holds here just deletes the step.
      const bool always_holds = std::ranges::count(truth, false) == 0;
      if (always_holds && (system_.fault_budgets.empty() || heuristics_.holds(id, scenario_, 0, 0))) continue;
      if (!seen.emplace(truth, reach).second) continue;
      bool is_needless = false;
      for (std::size_t arc = 0; arc < truth.size(); ++arc)
        is_needless = is_needless || (truth[arc] && ends_well[arc]);
      skips.push_back({change, kChangeCost + 1 + heuristics_.surcharge(site) + heuristics_.obscurity(id) / 2 +
                                   (is_needless ? 2 : 0) + (reach < full_reach ? 1 : 0)});
    }
    std::ranges::stable_sort(skips, {}, &Candidate::cost);
    skips.resize(std::min(skips.size(), kMostSkipConditions * heuristics_.analyses().size()));
    return skips;
  }

  const Heuristics& heuristics_;
  const Sites& sites_;
  ScenarioId scenario_;
  const System& system_;
  Routes routes_;
  std::vector<Candidate>& candidates_;
};

}  // namespace

void suggest_moves_and_skips(const Heuristics& heuristics, std::vector<Candidate>& candidates) {
  for (const ScenarioAnalysis& analysis : heuristics.analyses()) {
    if (!analysis.counterexamples.empty()) FlowSuggester(heuristics, analysis.scenario, candidates).run();
  }
}

}  // namespace unwedge::fix
