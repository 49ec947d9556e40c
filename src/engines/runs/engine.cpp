#include "engines/runs/engine.h"

#include <algorithm>
#include <map>

#include "engines/runs/shorten.h"
#include "engines/simulate/random.h"
#include "engines/tuning.h"

namespace unwedge {
namespace {

constexpr std::uint64_t kSeed = 1;

/// Lower is better.
struct Rank {
  Verdict verdict = Verdict::Incomplete;
  std::size_t faults = 0;
  std::size_t intricacy = 0;

  friend auto operator<=>(const Rank&, const Rank&) = default;
};

Rank rank_of(const System& system, const Finding& finding, const State& last) {
  const auto is_fault = [&](StepId step) { return !system.steps[step].is_own(); };
  return {std::max(finding.verdict, Verdict::Violation),
          static_cast<std::size_t>(std::ranges::count_if(finding.path->steps, is_fault)),
          runs::intricacy(system, finding, last)};
}

}  // namespace

class RunsEngine::Run {
 public:
  Run(RunsEngine& engine, const Query& query, Work& work)
      : engine_(engine),
        system_(engine.system()),
        walker_(engine.walker_),
        checker_(engine.checker_),
        query_(query),
        work_(work),
        number_(engine.runs_++),
        random_(kSeed, number_),
        salt_(simulate::scrambled(number_ + 1)) {}

  /// How it ended, if that is known. The verdict may be Ok.
  std::optional<Finding> play(std::size_t longest) {
    walker_.start(choose_start(), work_);
    place_faults();
    const bool seeks_good_end = query_.aim == Query::Aim::GoodEnd;
    for (std::size_t revisits = 0, timeouts = 0; walker_.path().steps.size() <= longest;) {
      if (walker_.has_alarm() && !seeks_good_end) return checker_.diagnose(walker_, false);
      const bool is_at_rest = walker_.choices().empty() || revisits > tuning::kMostRevisits ||
                              walker_.steps_taken() > most_steps();
      std::optional<StepId> step;
      if (!fault_times_.empty() && (is_at_rest || fault_times_.back() <= walker_.steps_taken())) {
        fault_times_.pop_back();
        step = choose_fault();
        if (!step) continue;
      } else if (!is_at_rest) {
        step = choose_step();
      } else if (!checker_.timeouts().empty() && ++timeouts <= tuning::kMostTimeoutsInRun) {
        if (!checker_.enter_quiet_state(walker_, work_)) return std::nullopt;
        step = any_enabled(checker_.timeouts());
      }
      if (!step) {
        engine_.usual_length_ = (3 * engine_.usual_length_ + walker_.steps_taken()) / 4 + 1;
        return checker_.enter_end(walker_, seeks_good_end, work_);
      }
      const runs::Walker::Result result = walker_.take(*step, work_);
      if (result == runs::Walker::Result::Failed)
        return checker_.diagnose(walker_, system_.steps[*step].kind == Step::Kind::Timeout);
      revisits = result == runs::Walker::Result::New || is_at_rest ? 0 : revisits + 1;
      if (result == runs::Walker::Result::Revisit) demotions_[class_of(*step)] = walker_.steps_taken();
      take_sample();
    }
    return std::nullopt;
  }

 private:
  enum class Policy { Even, ByKind, ByStep };

  Policy policy() const { return std::array{Policy::Even, Policy::ByKind, Policy::ByStep}[number_ % 3]; }
  std::uint32_t class_of(StepId step) const {
    return policy() == Policy::ByKind ? engine_.kinds_[step] : step.index;
  }
  std::size_t most_steps() const { return 2000 + 20 * system_.steps.size(); }
  std::uint32_t below(std::size_t count) { return random_.below(static_cast<std::uint32_t>(count)); }

  State choose_start() {
    if (!query_.starts.empty()) return query_.starts[below(query_.starts.size())];
    State start;
    for (const Variable& variable : system_.variables)
      start.add(variable.initial[below(variable.initial.size())]);
    return start;
  }

  void place_faults() {
    std::size_t allowed = 0;
    for (const FaultBudget& fault_budget : system_.fault_budgets) {
      const auto is_allowed = [&](StepId step) { return system_.steps[step].is_explored(); };
      if (std::ranges::any_of(fault_budget.faults, is_allowed)) allowed += fault_budget.max;
    }
    for (std::size_t count = below(std::min(allowed, tuning::kMostFaultsInRun) + 1); count > 0; --count)
      fault_times_.push_back(below(engine_.usual_length_ + 1));
    std::ranges::sort(fault_times_, std::greater());
  }

  std::optional<StepId> any_enabled(std::span<const StepId> steps) {
    std::vector<StepId> enabled;
    work_.spend(steps.size() / 32);
    std::ranges::copy_if(steps, std::back_inserter(enabled), [&](StepId step) {
      return system_.steps[step].is_explored() && walker_.is_enabled(step);
    });
    return enabled.empty() ? std::nullopt : std::optional(enabled[below(enabled.size())]);
  }

  /// By `allow` first, so that a fault which every node has does not crowd out the others.
  std::optional<StepId> choose_fault() {
    std::vector<StepId> candidates;
    for (const FaultBudget& fault_budget : system_.fault_budgets) {
      if (const auto fault = any_enabled(fault_budget.faults)) candidates.push_back(*fault);
    }
    return any_enabled(candidates);
  }

  StepId choose_step() {
    const std::span<const StepId> choices = walker_.choices();
    if (policy() == Policy::Even) return choices[below(choices.size())];
    work_.spend(choices.size() / 24);
    // The lowest goes first. Those that were demoted come last, in turn.
    return std::ranges::min(choices, {}, [&](StepId step) {
      const auto demotion = demotions_.empty() ? demotions_.end() : demotions_.find(class_of(step));
      return std::pair(demotion == demotions_.end() ? 0 : demotion->second,
                       simulate::scrambled(salt_ + class_of(step)));
    });
  }

  void take_sample() {
    if (!query_.starts.empty() || engine_.sample_.size() >= sample_size(system_)) return;
    if ((walker_.steps_taken() + number_) % tuning::kStepsBetweenSamples == 0)
      engine_.sample_.push_back(walker_.state());
  }

  RunsEngine& engine_;
  const System& system_;
  runs::Walker& walker_;
  runs::EndChecker& checker_;
  const Query& query_;
  Work& work_;
  std::uint64_t number_;
  simulate::Random random_;
  std::uint64_t salt_;
  std::vector<std::size_t> fault_times_;  ///< The next one last.
  std::unordered_map<std::uint32_t, std::size_t> demotions_;
};

RunsEngine::RunsEngine(const System& system, Budget& budget)
    : Engine(system, budget), walker_(system), checker_(system) {
  std::map<std::tuple<std::uint32_t, std::size_t, bool>, std::uint32_t> kinds;
  for (const Step& step : system.steps) {
    kinds_.add(kinds.try_emplace({step.span.file.index, step.span.begin, step.branch_outcome}, kinds.size())
                   .first->second);
  }
}

Outcome RunsEngine::check(const Query& query) {
  Outcome outcome{.engine = EngineKind::Runs};
  Work work(budget(), query.most_work);
  std::optional<Finding> best;
  Rank best_rank;
  std::uint64_t steps = 0;
  outcome.limit = limit_met_by([&] {
    for (std::size_t later_runs = 0; later_runs < (query.with_trace ? tuning::kRunsAfterFinding : 1);
         later_runs += best ? 1 : 0) {
      const std::size_t longest = best && best_rank.faults == 0 ? 2 * best->path->steps.size() : SIZE_MAX;
      std::optional<Finding> found = Run(*this, query, work).play(longest);
      steps += walker_.steps_taken();
      if (found && found->verdict == Verdict::Ok) {
        outcome.can_end_well = true;
        if (query.aim != Query::Aim::GoodEnd) continue;
        outcome.to_good_end = std::move(found->path);
        return;
      }
      if (!found || query.aim == Query::Aim::GoodEnd) continue;
      const Rank rank = rank_of(system(), *found, walker_.state());
      if (rank < best_rank) best = std::move(found);
      best_rank = std::min(best_rank, rank);
    }
  });
  outcome.work = work.done();
  outcome.coverage.states = std::to_string(steps);
  if (ends_command(outcome.limit)) budget().start_grace_period();
  if (!best) return outcome;
  if (query.with_trace) runs::shorten(walker_, checker_, *best, budget());
  outcome.limit.reset();
  outcome.verdict = best->verdict;
  outcome.may_hide_worse = best->verdict > Verdict::Violation;
  outcome.has_more_ends = true;
  outcome.findings = {std::move(*best)};
  return outcome;
}

std::unique_ptr<Engine> RunsEngine::for_variant(const System& variant) const {
  return std::make_unique<RunsEngine>(variant, budget());
}

}  // namespace unwedge
