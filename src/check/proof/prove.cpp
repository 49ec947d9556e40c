#include "check/proof/prove.h"

#include <algorithm>

#include "check/description.h"
#include "check/limit_name.h"
#include "check/proof/account.h"
#include "explain/narrate.h"

namespace unwedge {
namespace {

report::Incomplete why_incomplete(const solve::Proofs& proofs, const solve::ProverOptions& options) {
  report::Incomplete incomplete{.limit = options.depth == SIZE_MAX ? "effort" : "depth"};
  if (proofs.limit) incomplete.limit = limit_name(*proofs.limit);
  for (const solve::Outcome* validity : {&proofs.valid_timeouts, &proofs.valid}) {
    if (validity->proof.status == report::Proof::Status::Proved) continue;
    incomplete.advice = "It is not proved that nothing invalid, such as a value out of range, can happen.";
  }
  if (!proofs.limit && options.patience && options.depth == SIZE_MAX)
    incomplete.advice +=
        std::string(incomplete.advice.empty() ? "" : " ") + "With --timeout, it tries for that long.";
  return incomplete;
}

void add_finding(report::Finding finding, report::Result& result) {
  result.verdict = finding.verdict;
  for (report::Proof& proof : result.proofs) {
    if (finding.verdict == Verdict::Invalid) {
      proof = {.property = proof.property, .method = "the spec is invalid"};
    } else if (proof.property == finding.property->name && proof.status == report::Proof::Status::Open) {
      proof = {proof.property, report::Proof::Status::Refuted, "by a trace"};
    }
  }
  result.findings.push_back(std::move(finding));
}

}  // namespace

report::Result prove(const System& system, const solve::ProverOptions& options, const CheckOptions& search,
                     std::string& certificate) {
  require_property(system);
  report::Result result = describe_check(system);
  result.engine = EngineKind::Smt;
  if (system.timed) {
    result.timed = true;
    for (const Property& property : system.properties)
      result.proofs.push_back({.property = property.name, .method = "not tried"});
    result.incomplete = {.limit = "timed", .advice = "Use `unwedge check`."};
    return result;
  }

  Budget budget(search.limits);
  const solve::Proofs proofs = solve::prove(system, options, budget);
  certificate += proofs.certificate;
  result.verdict = proofs.verdict();
  for (const solve::Outcome& outcome : proofs.properties) {
    result.proofs.push_back(outcome.proof);
    if (outcome.witness)
      result.witnesses.push_back({outcome.proof.property, narrate(system, *outcome.witness)});
  }
  if (result.verdict == Verdict::Incomplete) result.incomplete = why_incomplete(proofs, options);
  if (const Finding* finding = proofs.worst_finding())
    add_finding(account_of(system, *finding, search, result.warnings), result);
  return result;
}

ProofReport prove_all(const Selection& selection, const solve::ProverOptions& options,
                      const CheckOptions& search) {
  ProofReport proved{.certificate = solve::certificate_header()};
  for (const Input& input : load_inputs(selection, proved.report.errors)) {
    try {
      proved.report.results.push_back(prove(input.system, options, search, proved.certificate));
    } catch (const InputError& error) {
      add_errors(proved.report.errors, error);
    }
  }
  return proved;
}

}  // namespace unwedge
