#include "smt/proofs.h"

#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "engines/explicit/exploration.h"
#include "support/catch.h"

namespace unwedge::testing {
namespace {

/// Without a property, it only looks for what is invalid.
Verdict explored_verdict(System system, std::optional<PropertyId> only) {
  for (const PropertyId id : system.properties.ids()) {
    if (id == only) continue;
    Property& other = system.properties[id];
    const ExprId is_false = system.expressions.negation(other.condition);
    other.kind = Property::Kind::Invariant;
    other.condition = system.expressions.any({other.condition, is_false});
  }
  Budget budget({.max_states = 2'000'000});
  const Exploration exploration(system, {.reductions = Reductions::all(), .with_trace = false}, budget);
  exploration.require_complete();
  return exploration.verdict();
}

}  // namespace

smt::Proofs proofs_of(const System& system, const smt::ProverOptions& options) {
  Budget budget({});
  return smt::prove(system, options, budget);
}

std::string contradiction(const System& system, const smt::Proofs& proofs) {
  using Status = ProofOutcome::Status;
  if (explored_verdict(system, std::nullopt) == Verdict::Invalid) {
    const bool is_cleared =
        proofs.valid.proof.status == Status::Proved && proofs.valid_timeouts.proof.status == Status::Proved;
    return is_cleared ? "that the spec is valid" : "";
  }
  if (proofs.verdict() == Verdict::Invalid) return "that the spec is invalid";
  for (const PropertyId id : system.properties.ids()) {
    const smt::PropertyResult& outcome = proofs.properties[id];
    if (outcome.proof.status == Status::Open) continue;
    const Verdict explored = explored_verdict(system, id);
    const Verdict proved = outcome.finding ? outcome.finding->verdict : Verdict::Ok;
    // The prover may find a livelock, and give up on the deadlock that there is too.
    if (proved != explored && (proved != Verdict::Livelock || explored != Verdict::Deadlock))
      return outcome.proof.property;
  }
  return "";
}

std::string rechecked(const std::string& certificate) {
  const auto path = std::filesystem::temp_directory_path() / ("unwedge-proof-" + std::to_string(getpid()));
  const std::string answers = path.string() + ".out";
  std::ofstream(path) << smt::certificate_header() << certificate;
  const int status = std::system(("z3 -smt2 '" + path.string() + "' >'" + answers + "' 2>&1").c_str());
  std::ifstream output(answers);
  std::string answer = "no answer";
  for (std::string line; std::getline(output, line) && (answer = line) == "unsat";) continue;
  std::filesystem::remove(path);
  std::filesystem::remove(answers);
  return status != 0 && answer == "unsat" ? "z3 failed" : answer;
}

}  // namespace unwedge::testing
