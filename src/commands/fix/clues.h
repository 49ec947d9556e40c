#pragma once

#include "commands/fix/counterexample.h"
#include "commands/fix/survey.h"
#include "commands/fix/tuning.h"

namespace unwedge::fix {

/// One scenario of the spec, as it stands or partly repaired, and what is wrong in it.
struct Scene {
  ScenarioId scenario;
  std::unique_ptr<Survey> survey;
  CheckResult result;
  std::vector<Counterexample> counterexamples;
};
using Scenes = std::vector<Scene>;

struct Candidate {
  Change change;
  int cost = 0;
};

/// What the scenes say about which changes and conditions are worth a try.
class Clues {
 public:
  Clues(const Material& material, const Scenes& scenes);

  const Material& material() const { return material_; }
  const Scenes& scenes() const { return scenes_; }

  /// Those that suit the site, the most telling first.
  std::vector<ConditionId> conditions_for(SiteId site) const;
  /// Low for a plain test of something that the wait cycle is about and the point of no return changes.
  int obscurity(ConditionId id) const { return obscurity_[id]; }
  /// How many counterexamples the change disturbs.
  std::size_t reach(const Change& change) const;
  /// The arcs of the site's steps in one scene's survey.
  const std::vector<std::size_t>& arcs(SiteId site, ScenarioId scenario) const {
    return arcs_[scenario][site];
  }
  /// The condition's value at the start of each of the site's arcs, in one scene after another.
  Survey::Bits truth_on_arcs(SiteId site, ConditionId id) const;
  bool holds(ConditionId id, ScenarioId scenario, std::size_t element, std::size_t state) const;

  /// A change to the user's own text is cheapest, and one to Kubernetes itself dearest.
  int surcharge(SiteId id) const;

 private:
  void rank_conditions();

  const Material& material_;
  const Scenes& scenes_;
  Table<ConditionId, int> obscurity_;
  std::vector<ConditionId> ranked_;
  Table<ScenarioId, Table<SiteId, std::vector<std::size_t>>> arcs_;
  Table<ScenarioId, std::map<ExprId, Survey::Bits>> truths_;
};

// One file each. They add to `candidates`.
void suggest_needs(const Clues& clues, std::vector<Candidate>& candidates);
void suggest_moves_and_skips(const Clues& clues, std::vector<Candidate>& candidates);
void suggest_remedies(const Clues& clues, std::vector<Candidate>& candidates);

}  // namespace unwedge::fix
