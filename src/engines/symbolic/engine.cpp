#include "engines/symbolic/engine.h"

#include "engines/runs/shorten.h"
#include "engines/simplify.h"
#include "engines/symbolic/abstraction.h"
#include "engines/symbolic/ordering.h"
#include "engines/symbolic/reachability.h"
#include "engines/symbolic/verdict.h"
#include "engines/tuning.h"

namespace unwedge {
namespace symbolic {
namespace {

/// Annealing's measure is rough: orders that it rates alike differ twofold. What the states without faults
/// cost is a good guide to the rest, so a few orders are tried on those.
std::vector<VariableId> choose_order(const System& system, const Domains& domains, const Query& query,
                                     std::uint64_t seed, Work& work) {
  std::vector<VariableId> best = annealed_order(system, domains, seed * tuning::kOrdersTried, work);
  const bool has_stages = std::ranges::count(system.steps, Step::Kind::Fault, &Step::kind) > 0;
  if (!has_stages || best.size() > tuning::kMostVariablesForTrials) return best;
  std::uint64_t least = tuning::kLongestTrial;
  for (std::uint64_t trial = 0; trial < tuning::kOrdersTried && least > tuning::kTrivialTrial; ++trial) {
    const std::vector<VariableId> order =
        trial == 0 ? best : annealed_order(system, domains, seed * tuning::kOrdersTried + trial, work);
    const std::uint64_t before = work.done();
    const bool is_better = work.attempt(least, [&] {
      Encoding encoding(system, domains, order, work);
      const Set none;
      Transitions(encoding, encoding.prompt_steps, none).forward(encoding.starts(query.starts));
    });
    if (!is_better) continue;
    least = work.done() - before;
    best = order;
  }
  return best;
}

}  // namespace
}  // namespace symbolic

Outcome SymbolicEngine::check(const Query& query) {
  Outcome outcome{.engine = EngineKind::Symbolic};
  std::optional<Simplified> simplified;
  std::optional<symbolic::Encoding> encoding;
  Work work(budget(), query.most_work, [&] {
    if (!query.on_progress) return;
    query.on_progress({.work = work.done(),
                       .diagram_nodes = encoding ? encoding->sets.node_count() : 0,
                       .states_covered = clipped_count(outcome.coverage.states)});
  });
  const std::optional<Limit> limit = limit_met_by([&] {
    using Extent = Simplified::Extent;
    const bool needs_loops = system().weak_fairness || query.examines_pass;
    simplified.emplace(system(), query.starts,
                       !options_.reduce ? Extent::SameStates
                       : needs_loops    ? Extent::SameFairLoops
                                        : Extent::SameEnds,
                       work);
    const System& searched = simplified->system();
    symbolic::Domains domains = symbolic::first_domains(searched, simplified->possible(), query.starts);
    const std::vector<VariableId> order =
        symbolic::choose_order(searched, domains, query, options_.order_seed, work);
    std::optional<bool> is_safe;
    const auto may_stop_at_hang = [&] {
      if (!is_safe)
        is_safe = options_.reduce &&
                  symbolic::Abstraction(searched, simplified->possible(), budget()).is_safe(query.starts);
      return *is_safe;
    };
    symbolic::widen_until_done(std::move(domains), [&](const symbolic::Domains& wide) {
      symbolic::decide(encoding.emplace(searched, wide, order, work), query, may_stop_at_hang, outcome);
    });
  });
  encoding.reset();
  if (ends_command(limit)) budget().start_grace_period();
  // A pass stands if the limit came only in the check for luck, which then says that it was not done.
  const std::size_t witnesses =
      std::ranges::count(system().properties, Property::Kind::Reachable, &Property::kind);
  if (limit && (outcome.verdict != Verdict::Ok || outcome.witnesses.size() < witnesses)) {
    outcome.limit = limit;
    outcome.verdict = Verdict::Incomplete;
  } else {
    outcome.luck.limit = limit;
  }
  if (simplified) simplified->restore(outcome, budget());
  for (Finding& finding : outcome.findings) {
    if (finding.path) runs::shorten(system(), finding, budget());
  }
  outcome.work = work.done();
  return outcome;
}

std::unique_ptr<Engine> make_symbolic_engine(const System& system, const EngineOptions& options,
                                             Budget& budget) {
  return std::make_unique<SymbolicEngine>(system, SymbolicEngine::Options{.reduce = options.reduce}, budget);
}

std::unique_ptr<Engine> SymbolicEngine::for_variant(const System& variant) const {
  return std::make_unique<SymbolicEngine>(variant, options_, budget());
}

}  // namespace unwedge
