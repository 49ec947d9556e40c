// A remedy is worth automating if it can be tried in a hang, under a condition that holds there and never
// when all is well. The workarounds say which remedies to try first.

#include <algorithm>

#include "commands/fix/heuristics.h"
#include "commands/fix/tuning.h"

namespace unwedge::fix {
namespace {

/// A state in which one of a site's remedies is enabled.
struct RemedyState {
  ScenarioId scenario;
  std::size_t element = 0;
  std::size_t state = 0;
};

std::vector<RemedyState> occasions_among(
    const Heuristics& heuristics, SiteId site,
    const std::function<bool(const ScenarioGraph&, std::size_t)>& is_wanted) {
  const Sites& sites = heuristics.catalog().sites;
  std::vector<RemedyState> remedy_states;
  for (const ScenarioAnalysis& analysis : heuristics.analyses()) {
    const ScenarioGraph& scenario_graph = *analysis.scenario_graph;
    std::vector<std::size_t> wanted;
    for (std::size_t state = 0; state < scenario_graph.size(); ++state) {
      if (is_wanted(scenario_graph, state)) wanted.push_back(state);
    }
    for (std::size_t index = 0; index < wanted.size(); index += 1 + wanted.size() / kMostRemedyStates) {
      const State state = scenario_graph.exploration().state_space()->state(StateId(wanted[index]));
      for (const StepId id : sites[site].steps[analysis.scenario]) {
        if (guard_holds(scenario_graph.system(), scenario_graph.system().steps[id], state))
          remedy_states.push_back(
              {analysis.scenario, sites.of(analysis.scenario, id).element, wanted[index]});
      }
    }
  }
  return remedy_states;
}

/// More for a remedy that is not known to cure, and for a blunt one such as a reboot.
int cost_of_remedy(const Heuristics& heuristics, SiteId id) {
  const Site& site = heuristics.catalog().sites[id];
  int doubt = kUntriedRemedySurcharge;
  std::size_t written = 0;
  for (const ScenarioAnalysis& analysis : heuristics.analyses()) {
    for (const StepId step : site.steps[analysis.scenario])
      written = std::max(written, writes_of(analysis.scenario_graph->system().steps[step]).size());
    for (const Explanation& finding : analysis.result.findings) {
      for (const Workaround& workaround : finding.workarounds) {
        const auto is_it = [&](const StepRef& remedy) {
          return match_name(remedy.path).pattern == site.name;
        };
        if (workaround.effect == Workaround::Effect::Unsafe ||
            std::ranges::none_of(workaround.remedies, is_it))
          continue;
        doubt = std::min(doubt, workaround.effect == Workaround::Effect::Cures ? 0 : 4);
      }
    }
  }
  return kChangeCost + 2 + heuristics.surcharge(id) + doubt +
         static_cast<int>(std::min(written / 2, kMostBluntnessSurcharge));
}

void suggest_remedy(const Heuristics& heuristics, SiteId site, std::vector<Candidate>& candidates) {
  const std::size_t full_reach = heuristics.reach({Change::Kind::Automate, {site}});
  if (full_reach == 0) return;
  const std::vector<RemedyState> at_rest =
      occasions_among(heuristics, site, [](const ScenarioGraph& scenario_graph, std::size_t state) {
        return (state < scenario_graph.starts() && !scenario_graph.is_lost(state)) ||
               scenario_graph.is_in_good_end(state);
      });
  const std::vector<RemedyState> needless = occasions_among(
      heuristics, site,
      [](const ScenarioGraph& scenario_graph, std::size_t state) { return !scenario_graph.is_lost(state); });

  struct ScoredCandidate {
    Candidate candidate;
    std::size_t missed;
    std::size_t needless;
  };
  const int cost = cost_of_remedy(heuristics, site);
  std::vector<ScoredCandidate> scored_candidates;
  std::set<std::pair<std::size_t, std::size_t>> seen;
  for (const ConditionId id : heuristics.conditions_for(site)) {
    const auto holds_on = [&](const RemedyState& each) {
      return heuristics.holds(id, each.scenario, each.element, each.state);
    };
    if (std::ranges::any_of(at_rest, holds_on)) continue;
    const Change change{Change::Kind::Automate, {site}, id};
    const std::size_t missed = full_reach - heuristics.reach(change);
    const std::size_t early = std::ranges::count_if(needless, holds_on);
    if (missed == full_reach || !seen.emplace(missed, early).second) continue;
    scored_candidates.push_back(
        {{change, cost + heuristics.obscurity(id) / 2 + (missed > 0 ? 2 : 0)}, missed, early});
  }
  if (scored_candidates.empty()) return;
  // The plainest two, and the one that acts least often before there is a hang.
  candidates.push_back(std::ranges::min(scored_candidates, {}, [](const ScoredCandidate& each) {
                         return std::pair(each.missed, each.needless);
                       }).candidate);
  std::ranges::stable_sort(scored_candidates, {},
                           [](const ScoredCandidate& each) { return each.candidate.cost; });
  for (std::size_t index = 0; index < std::min<std::size_t>(scored_candidates.size(), 2); ++index)
    candidates.push_back(scored_candidates[index].candidate);
}

}  // namespace

void suggest_remedies(const Heuristics& heuristics, std::vector<Candidate>& candidates) {
  for (const SiteId site : heuristics.catalog().sites.all().ids()) {
    if (!heuristics.catalog().sites[site].is_remedy) continue;
    try {
      suggest_remedy(heuristics, site, candidates);
    } catch (const EvaluationError&) {
      // Its guard can fail in a reachable state, so as a step it would make the spec invalid.
      continue;
    }
  }
}

}  // namespace unwedge::fix
