#include "check/proof/prove.h"

#include <algorithm>

#include "check/proof/account.h"
#include "check/subject.h"
#include "explain/narrate.h"

namespace unwedge {
namespace {

report::Incomplete why_incomplete(const solve::Proofs& proofs, const solve::ProverOptions& options) {
  report::Incomplete incomplete{.limit = options.depth == SIZE_MAX ? "effort" : "depth"};
  if (proofs.limit) incomplete.limit = name_of(*proofs.limit);
  for (const solve::Outcome* validity : {&proofs.valid_timeouts, &proofs.valid}) {
    if (validity->proof.status == report::Proof::Status::Proved) continue;
    incomplete.advice = "It is not proved that nothing invalid, such as a value out of range, can happen.";
  }
  if (!proofs.limit && options.patience && options.depth == SIZE_MAX)
    incomplete.advice += std::string(incomplete.advice.empty() ? "" : " ") + "With --timeout, it tries for that long.";
  return incomplete;
}

}  // namespace

report::Result prove(const System& system, const solve::ProverOptions& options, const Limits& limits,
                     std::string& certificate) {
  require_a_property(system);
  report::Result result = describe_check(system);
  if (system.timed) {
    for (const Property& property : system.properties)
      result.proofs.push_back({.property = property.name, .method = "not tried"});
    result.incomplete = {.limit = "timed", .advice = "Use `unwedge check`."};
    return result;
  }

  Budget budget(limits);
  const solve::Proofs proofs = solve::prove(system, options, budget);
  certificate += proofs.certificate;
  result.verdict = proofs.verdict();
  for (const solve::Outcome& outcome : proofs.properties) {
    result.proofs.push_back(outcome.proof);
    if (outcome.witness) result.witnesses.push_back({outcome.proof.property, narrate(system, *outcome.witness)});
  }
  if (result.verdict == Verdict::Incomplete) result.incomplete = why_incomplete(proofs, options);
  if (const Finding* finding = proofs.worst_finding())
    result.findings.push_back(account_of(system, *finding, limits, result.warnings));
  return result;
}

ProofReport prove_all(const Selection& selection, const solve::ProverOptions& options, const Limits& limits) {
  ProofReport proved{.certificate = solve::certificate_header()};
  proved.report = for_each_scenario(
      selection, [&](const System& system) { return prove(system, options, limits, proved.certificate); });
  return proved;
}

}  // namespace unwedge
