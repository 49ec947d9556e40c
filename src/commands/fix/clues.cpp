#include "commands/fix/clues.h"

#include <algorithm>

#include "commands/fix/tuning.h"

namespace unwedge::fix {

namespace {

/// What the finding's cause is told in terms of.
std::vector<QualifiedName> mentions_of(const Explanation& finding) {
  std::vector<QualifiedName> names;
  if (finding.verdict == Verdict::Violation) names = finding.unmet_mentions;
  if (finding.dead_end) names = finding.dead_end->mentions;
  for (const auto* chain : {&finding.lead_in, &finding.cycle}) {
    for (const Wait& wait : *chain) names.insert(names.end(), wait.mentions.begin(), wait.mentions.end());
  }
  return names;
}

}  // namespace

Clues::Clues(const Material& material, const Scenes& scenes) : material_(material), scenes_(scenes) {
  rank_conditions();
  for (const Scene& scene : scenes) {
    auto& by_site = arcs_[arcs_.add(Table<SiteId, std::vector<std::size_t>>(material.sites.all().size()))];
    for (std::size_t arc = 0; arc < scene.survey->arcs().size(); ++arc) {
      if (const auto site = material.sites.of(scene.scenario, scene.survey->arcs()[arc].step).site)
        by_site[*site].push_back(arc);
    }
    std::set<ExprId> exprs;
    for (const Condition& condition : material.conditions.all())
      exprs.insert(condition.exprs[scene.scenario].begin(), condition.exprs[scene.scenario].end());
    truths_.add(scene.survey->truths(material.conditions.pool(scene.scenario), exprs));
  }
}

void Clues::rank_conditions() {
  std::set<std::string> awaited;
  std::set<std::string> decisive;
  const auto note = [](const QualifiedName& name, std::set<std::string>& paths) {
    paths.insert(name.without_arguments().text(Indexes::Dropped));
    // A condition on `states` is about the instance.
    if (name.own_name() == "state") paths.insert(name.owner().text(Indexes::Dropped));
  };
  for (const Scene& scene : scenes_) {
    for (const Explanation& finding : scene.result.findings) {
      for (const QualifiedName& name : mentions_of(finding)) note(name, awaited);
      const auto& turn = finding.point_of_no_return;
      if (!turn || !turn->index) continue;
      for (const Binding& change : finding.trace[*turn->index].changes) note(change.path, decisive);
    }
  }
  for (const Condition& condition : material_.conditions.all()) {
    const std::string path = condition.subject.path.text(Indexes::Dropped);
    ranked_.push_back(obscurity_.add(condition.awkwardness + (awaited.contains(path) ? 0 : 2) +
                                     (decisive.contains(path) ? 0 : 1)));
  }
  std::ranges::stable_sort(ranked_, {}, [&](ConditionId id) { return obscurity_[id]; });
}

std::vector<ConditionId> Clues::conditions_for(SiteId site) const {
  std::vector<ConditionId> suitable = ranked_;
  std::erase_if(suitable,
                [&](ConditionId id) { return !material_.conditions.suits(id, material_.sites[site]); });
  return suitable;
}

std::size_t Clues::reach(const Change& change) const {
  std::size_t count = 0;
  for (const Scene& scene : scenes_) {
    scene.survey->exploration().budget().check_time();
    count += std::ranges::count_if(scene.counterexamples,
                                   [&](const Counterexample& each) { return each.is_disturbed_by(change); });
  }
  return count;
}

bool Clues::holds(ConditionId id, ScenarioId scenario, std::size_t element, std::size_t state) const {
  return truths_[scenario].at(material_.conditions[id].expr(scenario, element))[state];
}

Survey::Bits Clues::truth_on_arcs(SiteId site, ConditionId id) const {
  Survey::Bits truth;
  for (const Scene& scene : scenes_) {
    for (const std::size_t index : arcs(site, scene.scenario)) {
      const Survey::Arc& arc = scene.survey->arcs()[index];
      truth.push_back(
          holds(id, scene.scenario, material_.sites.of(scene.scenario, arc.step).element, arc.from));
    }
  }
  return truth;
}

int Clues::surcharge(SiteId id) const {
  const Site& site = material_.sites[id];
  if (site.origin == FileOrigin::User) return 0;
  // A remedy is a command that anyone's controller can issue, whoever wrote what it acts on.
  return site.origin == FileOrigin::Library || site.is_remedy ? kLibrarySurcharge : kPlatformSurcharge;
}

}  // namespace unwedge::fix
