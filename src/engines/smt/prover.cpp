#include "engines/smt/prover.h"

#include <algorithm>

#include "engines/smt/certificate.h"
#include "engines/smt/task.h"
#include "engines/tuning.h"

namespace unwedge::smt {
namespace {

using Status = ProofOutcome::Status;
using Tasks = std::vector<std::unique_ptr<Task>>;

/// Gives each task a turn, and then longer and longer ones, until all are done or patience runs out.
void take_turns(Tasks& tasks, Effort& effort, const ProverOptions& options, const Proofs& proofs) {
  std::uint64_t until =
      options.patience ? effort.spent() + *options.patience * tuning::kProverSecond : UINT64_MAX;
  for (std::uint64_t turn = tuning::kFirstTurn; !std::ranges::all_of(tasks, &Task::is_done);
       turn += turn / 2) {
    for (std::size_t at = 0; at < tasks.size(); ++at) {
      if (effort.spent() >= until || proofs.verdict() == Verdict::Invalid) return;
      if (tasks[at]->is_done()) continue;
      tasks[at]->advance(std::min(turn, (until - effort.spent()) / 2 + 1));
      if (auto sequel = tasks[at]->is_done() ? tasks[at]->sequel() : nullptr)
        tasks.push_back(std::move(sequel));
      if (proofs.worst_finding() != nullptr)
        until = std::min(until, effort.spent() + tuning::kEffortAfterFinding);
    }
  }
}

}  // namespace

const Finding* Proofs::worst_finding() const {
  const Finding* worst = nullptr;
  const auto consider = [&](const PropertyResult& outcome) {
    if (outcome.finding && (worst == nullptr || outcome.finding->verdict < worst->verdict))
      worst = &*outcome.finding;
  };
  consider(valid);
  consider(valid_timeouts);
  std::ranges::for_each(properties, consider);
  return worst;
}

Verdict Proofs::verdict() const {
  if (const Finding* worst = worst_finding()) return worst->verdict;
  const auto is_proved = [](const PropertyResult& outcome) { return outcome.proof.status == Status::Proved; };
  return is_proved(valid) && is_proved(valid_timeouts) && std::ranges::all_of(properties, is_proved)
             ? Verdict::Ok
             : Verdict::Incomplete;
}

Proofs prove(const System& system, const ProverOptions& options, Budget& budget) {
  Proofs proofs;
  for (const Property& property : system.properties)
    proofs.properties.add({{.property = property.name, .method = "its turn did not come"}});
  try {
    Session session(budget);
    Effort effort(session);
    ProofContext shared(system, effort, options.depth);
    Tasks tasks;
    tasks.push_back(validity_task(shared, proofs.valid, false));
    tasks.push_back(validity_task(shared, proofs.valid_timeouts, true));
    for (const PropertyId id : system.properties.ids()) {
      const Property::Kind kind = system.properties[id].kind;
      const bool is_about_ends = kind == Property::Kind::Goal || kind == Property::Kind::Recurring;
      tasks.push_back((is_about_ends ? hang_task : state_task)(shared, proofs.properties[id], id));
    }
    try {
      take_turns(tasks, effort, options, proofs);
    } catch (const LimitReached& reached) {
      proofs.limit = reached.limit;
    }
    if (options.certificate) {
      Certificate certificate(shared.encoding, shared.facts, shared.quiet_states());
      for (const auto& task : tasks) task->certify(certificate);
      proofs.certificate = certificate.finish();
    }
  } catch (const LimitReached& reached) {
    proofs.limit = reached.limit;
  }
  return proofs;
}

}  // namespace unwedge::smt
