#include "engines/explicit/lift.h"

#include <map>

#include "base/diagnostic.h"
#include "system/replay.h"

namespace unwedge {
namespace {

State start_of(const CompiledSystem& model, std::span<const State> starts, const State& reduced_start) {
  const std::vector<Word> wanted = model.layout().pack(reduced_start);
  std::optional<State> found;
  const auto keeps_looking = [&](const State& start) {
    if (model.image(start) == wanted) found = start;
    return !found;
  };
  if (starts.empty()) for_each_initial_state(model.original(), keeps_looking);
  for (std::size_t at = 0; at < starts.size() && !found; ++at) keeps_looking(starts[at]);
  if (!found) throw InternalError("a reduced start stands for no start");
  return *found;
}

/// A step like `model_step` that leads from the state to `wanted`.
StepId step_between(const CompiledSystem& model, const State& state, const std::vector<Word>& wanted,
                    StepId model_step) {
  const System& system = model.system();
  const auto leads_there = [&](StepId id) {
    const Step& step = system.steps[id];
    try {
      return step.kind == system.steps[model_step].kind &&
             step.is_transient == system.steps[model_step].is_transient && guard_holds(system, step, state) &&
             model.layout().pack(successor(system, step, state)) == wanted;
    } catch (const EvaluationError&) {
      return false;
    }
  };
  if (leads_there(model_step)) return model_step;
  for (const StepId id : system.steps.ids()) {
    if (leads_there(id)) return id;
  }
  throw InternalError("a step of a symmetric trace has no counterpart");
}

}  // namespace

Path lift(const CompiledSystem& model, std::span<const State> starts, const Path& reduced) {
  Path path{start_of(model, starts, reduced.start), reduced.steps};
  const Canonicalizer* canonicalizer = model.canonicalizer();
  if (canonicalizer == nullptr) return path;

  // The stored path sorts its state after every step. Undoing all of that gives the real state.
  const Layout& layout = model.layout();
  std::vector<Canonicalizer::Rearrangement> done;
  Canonicalizer::Scratch scratch;
  State sorted = layout.unpack(model.image(path.start, &done).data());
  State real = layout.unpack(layout.pack(path.start).data());
  for (StepId& step : path.steps) {
    const State next = successor(model.system(), model.system().steps[step], sorted);
    std::vector<Word> wanted = layout.pack(next);
    for (const Canonicalizer::Rearrangement& rearrangement : done | std::views::reverse) {
      canonicalizer->undo(wanted.data(), rearrangement, scratch);
    }
    step = step_between(model, real, wanted, step);
    real = layout.unpack(wanted.data());
    sorted = layout.unpack(model.image(next, &done).data());
  }
  return path;
}

void close_loop(const System& original, Finding& finding) {
  const std::vector<StepId> round = std::exchange(finding.loop, {});
  std::map<State, std::size_t> rounds_to;
  State state = replay(original, *finding.path).back();
  while (rounds_to.try_emplace(state, rounds_to.size()).second)
    state = replay(original, {state, round}).back();
  for (std::size_t count = 0; count < rounds_to.size(); ++count) {
    std::vector<StepId>& steps = count < rounds_to.at(state) ? finding.path->steps : finding.loop;
    steps.insert(steps.end(), round.begin(), round.end());
  }
}

}  // namespace unwedge
