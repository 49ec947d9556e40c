#include "engines/explicit/engine.h"

#include <algorithm>
#include <cmath>

#include "base/diagnostic.h"
#include "engines/explicit/savings.h"
#include "engines/tuning.h"
#include "system/end_verdict.h"

namespace unwedge {
namespace {

bool has_witness(const System& system) {
  return std::ranges::count(system.properties, Property::Kind::Reachable, &Property::kind) > 0;
}

Coverage coverage_of(const Exploration& exploration) {
  const StateSpace* state_space = exploration.state_space();
  if (state_space == nullptr) return {};
  Coverage coverage{.states = std::to_string(state_space->size()),
                    .states_checked = state_space->expanded,
                    .depth = state_space->depth,
                    .is_exhaustive = exploration.is_exhaustive(),
                    .fired = exploration.fired(),
                    .may_miss_unmet_goal = exploration.reductions().partial_order};
  for (const StateSpace::Seen& seen : state_space->seen)
    coverage.truths.add({seen.first_true != kNoState, seen.first_false != kNoState});
  return coverage;
}

void add_paths(const Query& query, Outcome& outcome) {
  const Exploration& exploration = *outcome.exploration;
  const System& system = exploration.system();
  if (query.aim == Query::Aim::GoodEnd && query.with_trace && outcome.can_end_well == true) {
    const Ends& ends = *exploration.ends();
    outcome.to_good_end =
        exploration.path_to(ends.members(*std::ranges::find(ends.all(), Verdict::Ok, &End::verdict)).front());
  }
  if (outcome.verdict != Verdict::Ok || !query.examines_pass) return;
  for (const PropertyId id : system.properties.ids()) {
    if (system.properties[id].kind == Property::Kind::Reachable)
      outcome.witnesses.push_back({id, exploration.path_to(exploration.state_space()->seen[id].first_true)});
  }
}

}  // namespace

Outcome outcome_of(const std::shared_ptr<Exploration>& exploration) {
  Outcome outcome{.verdict = exploration->verdict(),
                  .limit = exploration->limit(),
                  .coverage = coverage_of(*exploration),
                  .work = exploration->work(),
                  .exploration = exploration};
  if (exploration->finding()) outcome.findings = {*exploration->finding()};
  if (exploration->ends() != nullptr && exploration->is_exhaustive())
    outcome.can_end_well = exploration->ends()->has_good();
  return outcome;
}

void list_every_finding(Outcome& outcome) {
  if (outcome.findings.empty() || outcome.verdict == Verdict::Invalid) return;
  const Exploration& exploration = *outcome.exploration;
  std::vector<Finding> findings;
  const std::optional<Limit> limit = limit_met_by([&] {
    findings = exploration.violations();
    for (const End& end : exploration.bad_ends()) {
      if (findings.size() >= tuning::kMostReducedEnds) throw LimitReached(Limit::Effort);
      findings.push_back(exploration.finding_in(end));
    }
  });
  outcome.has_more_ends = limit.has_value();
  if (findings.empty() && outcome.verdict != Verdict::Unreachable) findings = outcome.findings;
  if (exploration.is_exhaustive()) std::ranges::move(exploration.unreached(), std::back_inserter(findings));
  outcome.findings = std::move(findings);
}

std::unique_ptr<Engine> make_explicit_engine(const System& system, const EngineOptions& options,
                                             Budget& budget) {
  return std::make_unique<ExplicitEngine>(system, options.reduce ? Reductions::all() : Reductions(),
                                          options.threads, budget);
}

ExplicitEngine::ExplicitEngine(const System& system, Reductions reductions, unsigned threads, Budget& budget)
    : Engine(system, budget), reductions_(reductions), threads_(threads) {}

ExplicitEngine::ExplicitEngine(const Exploration& exploration, unsigned threads)
    : Engine(exploration.system(), exploration.budget()),
      reductions_(exploration.reductions()),
      threads_(threads),
      model_(exploration.model()) {}

std::unique_ptr<Engine> ExplicitEngine::for_variant(const System& variant) const {
  return std::make_unique<ExplicitEngine>(variant, reductions_, threads_, budget());
}

ExploreOptions ExplicitEngine::options_for(const Query& query) const {
  return {.threads = threads_,
          .on_progress = query.on_progress,
          .reductions = reductions_,
          .keep_going = query.aim == Query::Aim::EveryFinding || query.aim == Query::Aim::GoodEnd,
          .starts = query.starts,
          .most_work = query.most_work,
          .with_trace = query.with_trace && query.aim != Query::Aim::GoodEnd};
}

std::shared_ptr<Exploration> ExplicitEngine::explore(const Query& query) {
  if (query.starts.empty()) return std::make_shared<Exploration>(system(), options_for(query), budget());
  if (!model_) model_ = std::make_shared<const CompiledSystem>(system(), reductions_, budget());
  return std::make_shared<Exploration>(model_, options_for(query), budget());
}

Outcome ExplicitEngine::try_as_small(const Query& query) {
  ExploreOptions options = options_for(query);
  options.reductions = {};
  options.most_states = tuning::kSmallSystem;
  options.most_work = tuning::kMostWorkIfSmall;
  auto plain = std::make_shared<Exploration>(system(), options, budget());
  unreduced_ = plain->limit() ? nullptr : plain;
  return outcome_of(plain);
}

std::shared_ptr<Exploration> ExplicitEngine::explore_unreduced(const Exploration& reduced,
                                                               const Query& query) {
  if (unreduced_) return *unreduced_;
  if (reduced.limit() || reduced.states() > tuning::kSmallSystem) return nullptr;
  if (reduced.reductions().symmetry &&
      log_states_represented(*reduced.state_space()) > std::log10(10 * tuning::kSmallSystem))
    return nullptr;
  ExploreOptions options = options_for(query);
  options.reductions = {};
  options.most_states = tuning::kSmallSystem;
  options.most_work = Work::kUnlimited;
  options.on_progress = {};
  auto plain = std::make_shared<Exploration>(system(), options, budget());
  return *(unreduced_ = plain->limit() ? nullptr : std::move(plain));
}

void ExplicitEngine::check_luck(const std::shared_ptr<Exploration>& exploration, const Query& query,
                                LuckCheck& luck) {
  if (exploration->states() > tuning::kMostStatesForLuck) return;
  const auto whole =
      exploration->reductions() == Reductions() ? exploration : explore_unreduced(*exploration, query);
  if (!whole || whole->states() > tuning::kMostStatesForLuck) return;
  const std::optional<Limit> limit = limit_met_by([&] {
    if (const auto loop = find_starving_loop(whole->graph())) luck.loop = whole->finding_in(*loop);
    luck.is_checked = true;
  });
  if (ends_command(limit)) luck.limit = limit;
}

Outcome ExplicitEngine::check(const Query& query) {
  std::shared_ptr<Exploration> exploration;
  if (const auto limit = limit_met_by([&] { exploration = explore(query); })) return {.limit = limit};
  Outcome outcome = outcome_of(exploration);

  // A shortest trace reads best, and the second search also checks the reductions.
  const bool wants_path = (exploration->finding() && query.with_trace && query.aim != Query::Aim::GoodEnd) ||
                          (query.examines_pass && has_witness(system()));
  const auto plain =
      (wants_path || query.needs_fired_steps) && exploration->reductions() != Reductions() && !outcome.limit
          ? explore_unreduced(*exploration, query)
          : nullptr;
  if (plain) {
    // Of a violation and something invalid, each search reports whichever it comes to first.
    if (std::max(plain->verdict(), Verdict::Violation) != std::max(outcome.verdict, Verdict::Violation))
      throw InternalError("a reduction changed the verdict; --no-reduce gives the right one");
    const Outcome counted = std::exchange(outcome, outcome_of(plain));
    outcome.coverage.states = counted.coverage.states;
    outcome.coverage.depth = counted.coverage.depth;
    outcome.work = counted.work;
    outcome.reduced = exploration;
  }
  add_paths(query, outcome);
  if (outcome.verdict == Verdict::Ok && query.examines_pass && !system().weak_fairness &&
      has_end_property(system())) {
    const Stopwatch stopwatch;
    check_luck(outcome.exploration, query, outcome.luck);
    outcome.luck.seconds = stopwatch.seconds();
  }
  if (outcome.limit && outcome.limit != Limit::Effort && query.starts.empty() &&
      exploration->state_space() != nullptr)
    outcome.sample = sample_states(*exploration->state_space(), sample_size(system()));
  unreduced_.reset();
  return outcome;
}

}  // namespace unwedge
