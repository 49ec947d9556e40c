#include "report/proofs.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace unwedge::report {

std::vector<std::string> proof_sentences(const CheckResult& result) {
  std::vector<std::string> sentences;
  for (std::size_t index = 0; index < result.proofs.size(); ++index) {
    const Proof& proof = result.proofs[index];
    sentences.push_back(fmt::format("{} {}: {}{} {}.", result.properties[index].kind, proof.property,
                                    name_of(proof.status), proof.status == Proof::Status::Open ? ";" : "",
                                    proof.method));
  }
  return sentences;
}

std::string open_sentence(const CheckResult& result) {
  const Incomplete& incomplete = *result.incomplete;
  return fmt::format(
      "{} with {} of {} proved. This is not a pass.{}{}", stopped_by(incomplete.limit),
      std::ranges::count(result.proofs, Proof::Status::Proved, &Proof::status),
      result.proofs.size() == 1 ? "1 property" : fmt::format("{} properties", result.proofs.size()),
      incomplete.advice.empty() ? "" : " ", incomplete.advice);
}

}  // namespace unwedge::report
