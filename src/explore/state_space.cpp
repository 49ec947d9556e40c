#include "explore/state_space.h"

#include <algorithm>

#include "language/diagnostic.h"

namespace unwedge {
namespace {

std::size_t workspace_size(const Kernel& kernel, const Budget& budget) {
  constexpr std::size_t kAmple = std::size_t{256} << 20;
  const std::size_t needed = Batch::fixed_bytes(kernel) + Batch::bytes_per_lane(kernel);
  return std::max(needed, std::min(kAmple, budget.limits().max_memory / 16));
}

}  // namespace

StateSpace::StateSpace(const System& explored, const Layout& packing, const Kernel& compiled,
                       const StateStore* quiet_states, Budget& limits)
    : store(packing.words(), limits),
      system(explored),
      layout(packing),
      kernel(compiled),
      quiet(quiet_states),
      budget(limits),
      workspace_bytes(workspace_size(compiled, limits)),
      workspace(limits, workspace_bytes),
      seen(explored.properties.size()),
      fired(explored.steps.size()) {}

std::size_t StateSpace::lanes_for(std::size_t batches) const {
  const std::size_t share = workspace_bytes / batches;
  const std::size_t room = share - std::min(share, Batch::fixed_bytes(kernel));
  return std::min(room / Batch::bytes_per_lane(kernel), Batch::kMostLanes);
}

Path StateSpace::path_to(StateId target) const {
  Batch batch(kernel, quiet);
  Successors successors;
  std::vector<StepId> steps;
  while (target.index >= starts()) {
    const Family& family = *std::prev(std::ranges::upper_bound(families, target, {}, &Family::first_child));
    batch.evaluate(store, family.first_parent, family.parents);
    batch.generate(&Kernel::Move::changes_state, successors);
    const Word* const wanted = store[target];
    std::optional<std::pair<std::size_t, StepId>> first;
    for (const Successors::Run& run : successors.runs) {
      for (std::size_t index = run.begin; index < run.end; ++index) {
        if (first && successors.lanes[index] >= first->first) break;
        if (std::equal(wanted, wanted + kernel.words, &successors.lookup.states[index * kernel.words])) {
          first = {successors.lanes[index], run.move->step};
        }
      }
    }
    if (!first) throw InternalError("a stored state has no parent");
    target = StateId(family.first_parent.index + first->first);
    steps.push_back(first->second);
  }
  std::ranges::reverse(steps);
  return {state(target), std::move(steps)};
}

Table<PropertyId, std::vector<bool>> StateSpace::evaluate(std::span<const StateId> states) const {
  Table<PropertyId, std::vector<bool>> values(kernel.properties.size(), std::vector<bool>(states.size()));
  Batch batch(kernel, nullptr);
  const std::size_t lanes = lanes_for(1);
  for (std::size_t first = 0; first < states.size(); first += lanes) {
    budget.check_time();
    batch.evaluate(store, states.subspan(first, std::min(lanes, states.size() - first)));
    for (const PropertyId property : values.ids()) {
      for (std::size_t lane = 0; lane < batch.size(); ++lane) {
        values[property][first + lane] = batch.test(kernel.properties[property], lane);
      }
    }
  }
  return values;
}

}  // namespace unwedge
