#include "commands/check/reduction_notes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/phrases.h"
#include "engines/explicit/savings.h"
#include "engines/tuning.h"

namespace unwedge {
namespace {

constexpr const char* kNotWithFairness = "it is not sound under weak fairness";

void add_once(std::vector<std::string>& items, const std::string& item) {
  if (std::ranges::count(items, item) == 0) items.push_back(item);
}

std::string symmetry_note(const StateSpace& state_space) {
  const Symmetry& symmetry = state_space.model.symmetry();
  if (state_space.system.weak_fairness) return kNotWithFairness;
  if (symmetry.groups.empty()) {
    return symmetry.refusals.empty() ? "no component has several instances"
                                     : "not interchangeable are " + refusals_of(symmetry);
  }
  std::vector<std::string> groups;
  for (const Group& group : symmetry.groups)
    add_once(groups, fmt::format("{} of {}", group.size(), group.name));
  const double log = log_states_represented(state_space);
  const std::string represented =
      log < 9 ? counted(std::llround(std::pow(10, log)), "state") : fmt::format("10^{:.0f} states", log);
  return fmt::format("{} are interchangeable, so the stored states stand for about {}", listed(groups, 4),
                     represented);
}

std::string partial_order_note(const Exploration& exploration) {
  const StateSpace& state_space = *exploration.state_space();
  if (state_space.system.weak_fairness) return kNotWithFairness;
  if (exploration.gave_up_partial_order()) return "a trial showed that the search is quicker without it";
  if (state_space.model.stubborn() == nullptr)
    return "there are more than " + counted(tuning::kMostStepsForPartialOrder, "step");
  const double share = share_left_out(state_space);
  if (share == 0) return "the steps that are enabled together all depend on one another";
  return fmt::format("it left out about {:.0f}% of the enabled steps", 100 * share);
}

std::string slicing_note(const Exploration& exploration) {
  const CompiledSystem& model = *exploration.model();
  if (model.slice().empty()) {
    if (!has_timeouts(model.original())) return "every variable can matter wherever it has a value";
    return "nothing can go, or the spec has timeouts and a trace or weak fairness needs every variable";
  }
  return fmt::format("it dropped {} and {}, and forgets {} once read",
                     counted(model.slice().dropped_variables.size(), "variable"),
                     counted(model.slice().dropped_steps.size(), "step"),
                     counted(model.slice().forgotten.size(), "variable"));
}

}  // namespace

std::string refusals_of(const Symmetry& symmetry) {
  std::vector<std::string> refusals;
  for (const std::string& refusal : symmetry.refusals) add_once(refusals, refusal);
  return listed(refusals, 3);
}

std::vector<ReductionNote> reduction_notes(const Exploration& exploration, Reductions allowed) {
  if (exploration.state_space() == nullptr) return {};
  const Reductions used = exploration.reductions();
  const std::string off = "--no-reduce turned it off";
  return {{"symmetry", used.symmetry, allowed.symmetry ? symmetry_note(*exploration.state_space()) : off},
          {"partial order", used.partial_order && share_left_out(*exploration.state_space()) > 0,
           allowed.partial_order ? partial_order_note(exploration) : off},
          {"slicing", used.slicing, allowed.slicing ? slicing_note(exploration) : off}};
}

ReductionNote simplification_note(const Simplification& done) {
  return {"simplification", done.constants + done.dead_steps + done.merged_tests > 0,
          fmt::format("it dropped {} and {}, and merged {} into the next",
                      counted(done.constants, "constant variable"), counted(done.dead_steps, "dead step"),
                      counted(done.merged_tests, "test"))};
}

}  // namespace unwedge
