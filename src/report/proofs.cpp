#include "report/proofs.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include "report/stopped_by.h"

namespace unwedge::report {

std::string_view name_of(Proof::Status status) {
  constexpr std::array<std::string_view, 3> kNames = {"proved", "refuted", "open"};
  return kNames[static_cast<std::size_t>(status)];
}

std::vector<std::string> proof_sentences(const Result& result) {
  std::vector<std::string> sentences;
  for (std::size_t index = 0; index < result.proofs.size(); ++index) {
    const Proof& proof = result.proofs[index];
    sentences.push_back(fmt::format("{} {}: {}{} {}.", result.properties[index].kind, proof.property,
                                    name_of(proof.status), proof.status == Proof::Status::Open ? ";" : "",
                                    proof.method));
  }
  return sentences;
}

std::string open_sentence(const Result& result) {
  const Incomplete& incomplete = *result.incomplete;
  const std::string why = incomplete.limit == "effort"  ? "Gave up"
                          : incomplete.limit == "timed" ? "Proofs take no account of durations, so it ends"
                                                        : stopped_by(incomplete.limit);
  return fmt::format(
      "{} with {} of {} proved. This is not a pass.{}{}", why,
      std::ranges::count(result.proofs, Proof::Status::Proved, &Proof::status),
      result.proofs.size() == 1 ? "1 property" : fmt::format("{} properties", result.proofs.size()),
      incomplete.advice.empty() ? "" : " ", incomplete.advice);
}

}  // namespace unwedge::report
