#include "commands/compare/result.h"

#include <algorithm>

namespace unwedge {

Comparison::Outcome Comparison::outcome() const {
  if (!proposal) return Outcome::Missing;
  if (!baseline) return Outcome::Added;
  // A finding in the part of the baseline that was covered is enough to know that it is broken.
  const bool was_broken = !baseline->findings.empty();
  if (proposal->incomplete || (baseline->incomplete && !was_broken)) return Outcome::Undecided;
  if (proposal->verdict == Verdict::Ok) return was_broken ? Outcome::Fixed : Outcome::Unchanged;
  return was_broken ? Outcome::StillBroken : Outcome::NewlyBroken;
}

bool CompareReport::holds() const {
  return errors.empty() && std::ranges::all_of(scenarios, [](const Comparison& comparison) {
           return comparison.proposal && comparison.proposal->verdict == Verdict::Ok;
         });
}

bool CompareReport::fails() const {
  return std::ranges::any_of(scenarios, [](const Comparison& comparison) {
    const auto& result = comparison.proposal;
    return !result || (result->verdict != Verdict::Ok && result->verdict != Verdict::Incomplete);
  });
}

}  // namespace unwedge
