#include "engines/race.h"

#include <algorithm>

#include "engines/background_check.h"
#include "engines/explicit/engine.h"
#include "engines/simplify.h"
#include "engines/symbolic/engine.h"
#include "engines/tuning.h"

namespace unwedge {
namespace {

/// Values that only some members of a fleet can have would make them differ once constants are dropped.
bool keeps_symmetry(const System& original, const System& simplified, const Budget& budget) {
  const auto members = [&](const System& system) {
    std::size_t count = 0;
    for (const Group& group : find_groups(system, budget).groups) count += group.size();
    return count;
  };
  return original.weak_fairness || members(simplified) >= members(original);
}

bool has_answer(const Query& query, const Outcome& outcome) {
  return query.aim == Query::Aim::GoodEnd ? outcome.can_end_well.has_value() : !outcome.limit;
}

class Race {
 public:
  Race(const System& system, const Query& query, unsigned threads, Engine* runs, Budget& budget)
      : system_(system), query_(query), threads_(threads), runs_(runs), budget_(budget), reserved_(budget) {}

  Outcome run() {
    Limits limits = budget_.limits();
    limits.max_memory = explicit_memory_ = budget_.memory_left() / 5 * tuning::kExplicitFifths;
    reserved_.add(explicit_memory_);
    explicit_.emplace(
        [this](Budget& own, const ProgressListener& on_progress) {
          Query query = query_;
          query.on_progress = on_progress;
          return check_simplified(system_, query, std::max(threads_ - 1, 1U), own);
        },
        limits, threads_ > 1);
    explicit_->allow(explicit_work());

    Query query = query_;
    query.on_progress = [this](const Progress& progress) { on_symbolic_progress(progress); };
    try {
      symbolic_ = SymbolicEngine(system_, {}, budget_).check(query);
    } catch (const Beaten&) {
      return std::move(*winner_);
    }
    if (has_answer(query_, symbolic_)) return std::move(symbolic_);
    if (!ends_command(symbolic_.limit)) {
      if (const auto limit = limit_met_by([&] { leave_to_explicit(); })) symbolic_.limit = limit;
      if (winner_) return with_stages(std::move(*winner_));
      budget_.start_grace_period();
    }
    Outcome partial = explicit_ ? explicit_->interrupt() : Outcome();
    if (has_answer(query_, partial)) return partial;
    partial.limit = symbolic_.limit;
    return with_stages(std::move(partial));
  }

 private:
  struct Beaten {};

  void on_symbolic_progress(const Progress& progress) {
    if (query_.on_progress) {
      Progress both = explicit_->progress();
      both.diagram_nodes = progress.diagram_nodes;
      both.states_covered = progress.states_covered;
      query_.on_progress(both);
    }
    if (progress.work < next_comparison_) return;
    const std::uint64_t since_last = next_comparison_ / 5;
    const Outcome* other = explicit_->outcome_within(explicit_work(), budget_);
    if (other != nullptr && has_answer(query_, *other)) {
      winner_ = *other;
      throw Beaten();
    }
    next_comparison_ += next_comparison_ / 4;
    explicit_->allow(explicit_work());
    if (runs_ == nullptr || since_last < tuning::kLeastWorkBetweenRuns) return;
    Query query = query_;
    query.most_work = since_last / tuning::kShareOfRuns;
    Outcome played = runs_->check(query);
    if (ends_command(played.limit)) throw LimitReached(*played.limit);
    if (played.findings.empty()) return;
    winner_ = std::move(played);
    throw Beaten();
  }

  /// How far the explicit engine may go until the next comparison.
  std::uint64_t explicit_work() const {
    return next_comparison_ / (query_.aim == Query::Aim::FairLoop ? tuning::kShareOfExplicitInLuck : 1);
  }

  void leave_to_explicit() {
    const Outcome* other = explicit_->outcome_within(query_.most_work, budget_, query_.on_progress);
    winner_ = other != nullptr ? *other : Outcome{.limit = Limit::Effort, .work = query_.most_work};
    explicit_.reset();
    reserved_.release(explicit_memory_);
    if (winner_->limit == Limit::Memory) winner_ = check_simplified(system_, query_, threads_, budget_);
  }

  /// Of two incomplete outcomes, the one with a finding, or else the one that covered some stage whole.
  Outcome with_stages(Outcome other) {
    if (has_answer(query_, other) || !other.findings.empty()) return other;
    if (symbolic_.findings.empty() && !symbolic_.coverage.passes_with_faults) return other;
    symbolic_.limit = other.limit;
    symbolic_.sample = std::move(other.sample);
    return std::move(symbolic_);
  }

  const System& system_;
  const Query& query_;
  unsigned threads_;
  Engine* runs_;
  Budget& budget_;
  std::uint64_t next_comparison_ = tuning::kFirstComparison;
  Outcome symbolic_;
  std::optional<Outcome> winner_;
  std::size_t explicit_memory_ = 0;
  Charge reserved_;
  std::optional<BackgroundCheck> explicit_;
};

}  // namespace

Outcome check_simplified(const System& system, const Query& query, unsigned threads, Budget& budget) {
  // A background check that has lost by then need not begin.
  const std::uint64_t least_work = CompiledSystem::work_to_build(system, Reductions::all());
  if (query.on_progress) query.on_progress({.work = least_work});
  Work work(budget, Work::kUnlimited);
  std::optional<Simplified> simplified;
  const std::optional<Limit> limit = limit_met_by([&] {
    using Extent = Simplified::Extent;
    simplified.emplace(system, query.starts,
                       system.weak_fairness || query.examines_pass ? Extent::SameFairLoops : Extent::SameEnds,
                       work);
    if (!keeps_symmetry(system, simplified->system(), budget)) simplified.reset();
  });
  if (limit) return {.limit = limit, .work = least_work};
  ExplicitEngine engine(simplified ? simplified->system() : system, Reductions::all(), threads, budget);
  Outcome outcome = engine.check(query);
  outcome.work = std::max(outcome.work, least_work);
  if (query.aim == Query::Aim::EveryFinding && query.with_trace) list_every_finding(outcome);
  outcome.exploration = outcome.reduced = nullptr;
  if (simplified) simplified->restore(outcome, budget);
  return outcome;
}

Outcome race(const System& system, const Query& query, unsigned threads, Engine* runs, Budget& budget) {
  return Race(system, query, threads, runs, budget).run();
}

}  // namespace unwedge
