#include "commands/fix/search.h"

#include <algorithm>

#include "commands/fix/change_set_solver.h"
#include "commands/fix/in_place.h"
#include "commands/fix/tuning.h"
#include "commands/fix/writing.h"

namespace unwedge::fix {
namespace {

class Search {
 public:
  Search(const ChangeCatalog& catalog, const ScenarioAnalyses& baseline, const CheckOptions& options,
         Budget& budget, std::size_t most_trials)
      : catalog_(catalog),
        baseline_(baseline),
        options_(options),
        budget_(budget),
        most_trials_(most_trials) {}

  RepairSearchResult run() {
    try {
      checker_.emplace(catalog_, baseline_, options_);
      take_up(baseline_, {});
      choose();
      for (std::size_t count = 0; count < kMostAnalyses && is_empty_handed() && analyse_next(); ++count)
        choose();
      if (is_empty_handed() && !set_aside_.empty()) {
        is_lenient_ = true;
        choose();
      }
      found_.limit = checker_->limit();
    } catch (const LimitReached& reached) {
      found_.limit = reached.limit;
    }
    return conclude();
  }

 private:
  /// A counterexample, and the changes without which it might not stand.
  struct LearntCounterexample {
    ChangeSet tried;
    ChangeSet blamed;
    std::optional<Counterexample> counterexample;  ///< Kept only where later suggestions may answer it.
    ChangeSet answers;
    std::size_t changes_seen = 0;
  };

  bool is_spent() const {
    return trials_.size() >= most_trials_ || found_.record.undecided >= kMostUndecided ||
           checker_->effort() >= most_effort_;
  }
  bool is_empty_handed() const { return sound_count() == 0 && !is_spent(); }
  std::size_t sound_count() const { return std::ranges::count(found_.repairs, false, &Repair::is_fragile); }

  std::vector<Change> changes_of(const ChangeSet& set) const {
    std::vector<Change> changes;
    changes.reserve(set.size());
    for (const ChangeId id : set) changes.push_back(changes_[id]);
    return changes;
  }

  /// `base` is what the scenarios have been patched with.
  void take_up(const ScenarioAnalyses& analyses, const ChangeSet& base) {
    const Heuristics heuristics(catalog_, analyses);
    std::vector<Candidate> candidates;
    suggest_needs(heuristics, candidates);
    suggest_moves_and_skips(heuristics, candidates);
    suggest_remedies(heuristics, candidates);
    std::set<Change> known(changes_.begin(), changes_.end());
    for (const Candidate& candidate : candidates) {
      if (!known.insert(candidate.change).second) continue;
      const ChangeId id = changes_.add(candidate.change);
      costs_.add(candidate.cost);
      // It answers what only the base brings to light, so a trial of it alone would say nothing.
      if (!base.empty()) welcome_.insert(id);
    }
    for (const ScenarioAnalysis& analysis : analyses) {
      for (const Counterexample& counterexample : analysis.counterexamples) learn(base, counterexample, true);
    }
  }

  Clause clause_of(LearntCounterexample& learnt) const {
    for (; learnt.counterexample && learnt.changes_seen < changes_.size(); ++learnt.changes_seen) {
      const ChangeId id(learnt.changes_seen);
      if (std::ranges::count(learnt.tried, id) == 0 && learnt.counterexample->is_disturbed_by(changes_[id]))
        learnt.answers.push_back(id);
    }
    return {learnt.blamed, learnt.answers};
  }

  /// Returns whether any of the changes plays a part in the counterexample.
  bool learn(const ChangeSet& tried, const Counterexample& counterexample, bool keeps_it) {
    LearntCounterexample& learnt = learnt_.emplace_back(LearntCounterexample{tried, tried, counterexample});
    std::erase_if(learnt.blamed, [&](ChangeId id) { return !counterexample.depends_on(changes_[id]); });
    const Clause clause = clause_of(learnt);
    if (!keeps_it) learnt.counterexample.reset();
    if (solver_) solver_->require(clause);
    return !learnt.blamed.empty();
  }

  /// Rules out the set, and any that contains it.
  void ban(const ChangeSet& set) {
    learnt_.push_back({set, set});
    solver_->require({set});
  }

  void choose() {
    solver_.emplace(budget_, costs_, kMostChanges);
    for (LearntCounterexample& learnt : learnt_) solver_->require(clause_of(learnt));
    for (const ChangeId id : set_aside_) {
      if (!is_lenient_) solver_->require({{id}});
    }
    while (sound_count() < kMostProposals && !is_spent()) {
      const std::optional<ChangeSet> set = solver_->cheapest(most_cost_);
      if (!set) break;
      const auto is_unheard = [&](ChangeId id) { return !welcome_.contains(id) && !trials_.contains({id}); };
      const auto newcomer = std::ranges::find_if(*set, is_unheard);
      consider(newcomer != set->end() ? ChangeSet{*newcomer} : *set);
    }
    solver_.reset();
  }

  Trial::Outcome consider(const ChangeSet& set) {
    if (const auto known = trials_.find(set); known != trials_.end()) return known->second;
    const Trial trial = checker_->try_out(changes_of(set));
    trials_[set] = trial.outcome;
    found_.record.skipping_work += trial.outcome == Trial::Outcome::SkipsWork ? 1 : 0;
    found_.record.undecided += trial.outcome == Trial::Outcome::Undecided ? 1 : 0;
    if (trial.outcome == Trial::Outcome::Holds) {
      accept(set);
    } else if (trial.counterexamples.empty()) {
      ban(set);
    }
    bool is_blamed = false;
    for (const Counterexample& counterexample : trial.counterexamples)
      is_blamed = learn(set, counterexample, false) || is_blamed;
    if (trial.outcome != Trial::Outcome::Fails) return trial.outcome;
    if (trial.cures_a_scenario || trial.gets_further)
      leads_.emplace(!trial.cures_a_scenario, cost_of(set), set);
    if (set.size() == 1 && is_blamed && !trial.cures_a_scenario) {
      set_aside_.insert(set.front());
      if (!is_lenient_) solver_->require({set});
    }
    return trial.outcome;
  }

  int cost_of(const ChangeSet& set) const {
    int cost = 0;
    for (const ChangeId id : set) cost += costs_[id];
    return cost;
  }

  /// Whether two changes are one idea: they differ only in their condition or their reach, or they hold
  /// the same instance back over the same variable.
  bool are_alike(const Change& a, const Change& b) const {
    const auto owner = [&](const Change& change) { return catalog_.sites[change.site()].name.path.owner(); };
    if (owner(a) != owner(b)) return false;
    if (a.is_move() || b.is_move()) return a.is_move() && b.is_move();
    if (a.kind == b.kind && (a.kind == Change::Kind::Skip || a.site() == b.site())) return true;
    return a.kind != Change::Kind::Automate && b.kind != Change::Kind::Automate &&
           catalog_.conditions[*a.condition].subject == catalog_.conditions[*b.condition].subject;
  }

  bool are_alike(const std::vector<Change>& a, const std::vector<Change>& b) const {
    const auto covers = [&](const std::vector<Change>& these, const std::vector<Change>& those) {
      return std::ranges::all_of(those, [&](const Change& that) {
        return std::ranges::any_of(these, [&](const Change& each) { return are_alike(each, that); });
      });
    };
    return covers(a, b) && covers(b, a);
  }

  void accept(const ChangeSet& set) {
    ban(set);
    for (std::size_t index = 0; index < set.size() && set.size() > 1; ++index) {
      ChangeSet fewer = set;
      fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(index));
      if (consider(fewer) == Trial::Outcome::Holds) return;
    }
    const std::vector<Change> changes = changes_of(set);
    const auto is_alike = [&](const Repair& other) { return are_alike(other.changes, changes); };
    std::optional<Repair> repair = write_out(changes);
    if (!repair) return;
    if (const auto alike = std::ranges::find_if(found_.repairs, is_alike); alike != found_.repairs.end()) {
      if (repair->is_fragile || !alike->is_fragile) return;
      found_.repairs.erase(alike);
    }
    found_.repairs.push_back(*repair);
    most_effort_ =
        std::min(most_effort_, checker_->effort() + kEffortForAlternatives * (repair->is_fragile ? 2 : 1));
    if (repair->is_fragile) return;
    most_cost_ = std::min(most_cost_, cost_of(set) + kCostOfAlternatives);
    std::vector<ChangeSet> groups;
    for (const Change& change : changes) {
      ChangeSet& group = groups.emplace_back();
      for (const ChangeId id : changes_.ids()) {
        if (are_alike(changes_[id], change)) group.push_back(id);
      }
    }
    solver_->forbid_mix(groups);
  }

  std::optional<Repair> confirmed(const std::vector<Change>& changes, Edits edits) {
    std::optional<std::vector<CheckResult>> results = checker_->confirm(changes, edits);
    if (!results) return std::nullopt;
    Repair repair{changes, std::move(edits), std::move(*results)};
    for (const char* code : {kPassesByLuck, kLuckNotChecked, "needs-timeout", "needs-long-timeout"}) {
      const auto is_doubted = [&](const CheckResult& result) {
        return std::ranges::count(result.warnings, code, &Warning::code) > 0;
      };
      for (std::size_t index = 0; index < baseline_.size(); ++index) {
        if (is_doubted(repair.results[index]) && !is_doubted(baseline_[index].result))
          repair.is_fragile = true;
      }
    }
    return repair;
  }

  /// Starts from wiring, and puts each change into its process's own text if that holds as well.
  std::optional<Repair> write_out(const std::vector<Change>& changes) {
    std::optional<Repair> best = confirmed(changes, wiring_for(catalog_, changes));
    std::vector<Change> wired = changes;
    Edits in_place;
    for (const Change& change : changes) {
      Edits own = edit_in_place(catalog_, change);
      if (!best || own.empty()) continue;
      own.insert(own.end(), in_place.begin(), in_place.end());
      std::vector<Change> rest = wired;
      std::erase(rest, change);
      Edits all = wiring_for(catalog_, rest);
      all.insert(all.end(), own.begin(), own.end());
      std::optional<Repair> neater = overlap(all) ? std::nullopt : confirmed(changes, all);
      if (!neater || (neater->is_fragile && !best->is_fragile)) continue;
      best = std::move(neater);
      wired = std::move(rest);
      in_place = std::move(own);
    }
    return best;
  }

  /// Takes suggestions from what is still wrong after the most hopeful set that has not been studied.
  bool analyse_next() {
    while (!leads_.empty()) {
      const ChangeSet base = std::get<ChangeSet>(leads_.extract(leads_.begin()).value());
      const auto is_alike = [&](const ChangeSet& other) {
        return are_alike(changes_of(other), changes_of(base));
      };
      if (std::ranges::any_of(studied_, is_alike)) continue;
      studied_.push_back(base);
      const SpecToFix& subject = catalog_.subject;
      const Systems systems = subject.lower(subject.parse(wiring_for(catalog_, changes_of(base))));
      ScenarioAnalyses analyses;
      for (const ScenarioId id : systems.ids())
        analyses.push_back(
            analyse(catalog_, id, systems[id], check(systems[id], options_), options_, budget_));
      for (const ChangeId id : base) set_aside_.erase(id);
      take_up(analyses, base);
      return true;
    }
    return false;
  }

  RepairSearchResult conclude() {
    std::ranges::stable_sort(found_.repairs, {}, &Repair::is_fragile);
    found_.repairs.resize(std::min(found_.repairs.size(), kMostProposals));
    SearchRecord& record = found_.record;
    record.most_changes = kMostChanges;
    record.is_cut_short = checker_ && is_spent();
    for (const Site& site : catalog_.sites.all())
      ++(site.is_remedy ? record.open_remedies : record.open_steps);
    for (const Change& change : changes_) {
      ++(change.is_move()                     ? record.moves
         : change.kind == Change::Kind::Needs ? record.needs
         : change.kind == Change::Kind::Skip  ? record.skips
                                              : record.remedies);
    }
    record.trials = trials_.size();
    return std::move(found_);
  }

  const ChangeCatalog& catalog_;
  const ScenarioAnalyses& baseline_;
  const CheckOptions& options_;
  Budget& budget_;
  std::size_t most_trials_;
  std::optional<TrialChecker> checker_;
  std::optional<ChangeSetSolver> solver_;

  Table<ChangeId, Change> changes_;
  Table<ChangeId, int> costs_;
  std::vector<LearntCounterexample> learnt_;
  std::map<ChangeSet, Trial::Outcome> trials_;
  std::set<ChangeId> welcome_;
  std::set<ChangeId> set_aside_;
  std::set<std::tuple<bool, int, ChangeSet>> leads_;
  std::vector<ChangeSet> studied_;
  bool is_lenient_ = false;
  int most_cost_ = std::numeric_limits<int>::max();
  std::uint64_t most_effort_ = kMostEffort;
  RepairSearchResult found_;
};

}  // namespace

RepairSearchResult search_for_repairs(const ChangeCatalog& catalog, const ScenarioAnalyses& baseline,
                                      const CheckOptions& options, Budget& budget, std::size_t most_trials) {
  return Search(catalog, baseline, options, budget, most_trials).run();
}

}  // namespace unwedge::fix
