#include "commands/fix/result.h"

#include <algorithm>

#include "base/capital.h"

namespace unwedge {

std::string Proposal::sentence() const {
  std::string text;
  for (std::size_t index = 0; index < changes.size(); ++index)
    text += (index == 0 ? "" : index + 1 == changes.size() ? ", and " : ", ") + changes[index].phrase;
  return with_capital(text) + ".";
}

FixReport::Outcome FixReport::outcome() const {
  if (!proposals.empty()) return Outcome::Fixed;
  if (limit) return Outcome::Incomplete;
  const bool is_ok =
      std::ranges::all_of(baseline, [](const CheckResult& each) { return each.verdict == Verdict::Ok; });
  return is_ok ? Outcome::NotNeeded : Outcome::NotFound;
}

}  // namespace unwedge
