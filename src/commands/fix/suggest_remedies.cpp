// A remedy is worth automating if it can be tried in a hang, under a condition that holds there and never
// when all is well. The workarounds say which remedies to try first.

#include <algorithm>

#include "commands/fix/clues.h"
#include "commands/fix/tuning.h"

namespace unwedge::fix {
namespace {

/// A state in which one of a site's remedies is enabled.
struct Occasion {
  ScenarioId scenario;
  std::size_t element = 0;
  std::size_t state = 0;
};

std::vector<Occasion> occasions_among(const Clues& clues, SiteId site,
                                      const std::function<bool(const Survey&, std::size_t)>& is_wanted) {
  const Sites& sites = clues.material().sites;
  std::vector<Occasion> occasions;
  for (const Scene& scene : clues.scenes()) {
    const Survey& survey = *scene.survey;
    std::vector<std::size_t> wanted;
    for (std::size_t state = 0; state < survey.size(); ++state) {
      if (is_wanted(survey, state)) wanted.push_back(state);
    }
    for (std::size_t index = 0; index < wanted.size(); index += 1 + wanted.size() / kMostRemedyStates) {
      const State state = survey.exploration().space()->state(StateId(wanted[index]));
      for (const StepId id : sites[site].steps[scene.scenario]) {
        if (guard_holds(survey.system(), survey.system().steps[id], state))
          occasions.push_back({scene.scenario, sites.of(scene.scenario, id).element, wanted[index]});
      }
    }
  }
  return occasions;
}

/// More for a remedy that is not known to cure, and for a blunt one such as a reboot.
int cost_of_remedy(const Clues& clues, SiteId id) {
  const Site& site = clues.material().sites[id];
  int doubt = kUntriedRemedySurcharge;
  std::size_t written = 0;
  for (const Scene& scene : clues.scenes()) {
    for (const StepId step : site.steps[scene.scenario])
      written = std::max(written, writes_of(scene.survey->system().steps[step]).size());
    for (const Explanation& finding : scene.result.findings) {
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
  return kChangeCost + 2 + clues.surcharge(id) + doubt +
         static_cast<int>(std::min(written / 2, kMostBluntnessSurcharge));
}

void suggest_remedy(const Clues& clues, SiteId site, std::vector<Candidate>& candidates) {
  const std::size_t full_reach = clues.reach({Change::Kind::Automate, {site}});
  if (full_reach == 0) return;
  const std::vector<Occasion> at_rest =
      occasions_among(clues, site, [](const Survey& survey, std::size_t state) {
        return (state < survey.starts() && !survey.is_lost(state)) || survey.is_in_good_end(state);
      });
  const std::vector<Occasion> needless = occasions_among(
      clues, site, [](const Survey& survey, std::size_t state) { return !survey.is_lost(state); });

  struct Prospect {
    Candidate candidate;
    std::size_t missed;
    std::size_t needless;
  };
  const int cost = cost_of_remedy(clues, site);
  std::vector<Prospect> prospects;
  std::set<std::pair<std::size_t, std::size_t>> seen;
  for (const ConditionId id : clues.conditions_for(site)) {
    const auto holds_on = [&](const Occasion& each) {
      return clues.holds(id, each.scenario, each.element, each.state);
    };
    if (std::ranges::any_of(at_rest, holds_on)) continue;
    const Change change{Change::Kind::Automate, {site}, id};
    const std::size_t missed = full_reach - clues.reach(change);
    const std::size_t early = std::ranges::count_if(needless, holds_on);
    if (missed == full_reach || !seen.emplace(missed, early).second) continue;
    prospects.push_back({{change, cost + clues.obscurity(id) / 2 + (missed > 0 ? 2 : 0)}, missed, early});
  }
  if (prospects.empty()) return;
  // The plainest two, and the one that acts least often before there is a hang.
  candidates.push_back(std::ranges::min(prospects, {}, [](const Prospect& each) {
                         return std::pair(each.missed, each.needless);
                       }).candidate);
  std::ranges::stable_sort(prospects, {}, [](const Prospect& each) { return each.candidate.cost; });
  for (std::size_t index = 0; index < std::min<std::size_t>(prospects.size(), 2); ++index)
    candidates.push_back(prospects[index].candidate);
}

}  // namespace

void suggest_remedies(const Clues& clues, std::vector<Candidate>& candidates) {
  for (const SiteId site : clues.material().sites.all().ids()) {
    if (!clues.material().sites[site].is_remedy) continue;
    try {
      suggest_remedy(clues, site, candidates);
    } catch (const EvaluationError&) {
      // Its guard can fail in a reachable state, so as a step it would make the spec invalid.
      continue;
    }
  }
}

}  // namespace unwedge::fix
