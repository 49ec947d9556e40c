#include "engines/symbolic/large_end.h"

#include <algorithm>

#include "engines/simplify.h"
#include "engines/symbolic/ordering.h"
#include "engines/symbolic/reachability.h"

namespace unwedge::symbolic {

struct LargeEnd::Diagrams {
  using Visitor = std::function<bool(const State&)>;

  Diagrams(Budget& budget, std::uint64_t most_work, State start)
      : work(budget, most_work), entry(std::move(start)) {}

  /// `wanted` has the variables of each level that has any. False once `visit` has returned that.
  bool project(NodeId node, const std::map<Level, std::vector<VariableId>>& wanted, State& state,
               const Visitor& visit) {
    Sets& sets = encoding->sets;
    const Level level = sets.level(node);
    work.spend();
    if (wanted.empty() || level < wanted.begin()->first) return visit(state);
    const std::vector<VariableId> variables =
        wanted.contains(level) ? wanted.at(level) : std::vector<VariableId>();
    std::map<std::vector<Value>, NodeId> below;
    for (std::size_t index = 0; index < sets.children(node).size(); ++index) {
      if (sets.children(node)[index] == 0) continue;
      std::vector<Value> values(variables.size());
      std::ranges::transform(variables, values.begin(),
                             [&](VariableId id) { return encoding->levels.value_in(id, index); });
      below[values] = sets.unite(below[values], sets.children(node)[index]);
    }
    for (const auto& [values, rest] : below) {
      for (std::size_t at = 0; at < variables.size(); ++at) state[variables[at]] = values[at];
      if (!project(rest, wanted, state, visit)) return false;
    }
    return true;
  }

  /// The own steps for which the condition holds somewhere in the end, a timeout's only where it is quiet.
  std::vector<StepId> steps_where(const std::function<Function(const Update&)>& condition) {
    std::vector<StepId> found;
    for (const bool are_timeouts : {false, true}) {
      const std::vector<StepId>& steps = are_timeouts ? encoding->timeouts : encoding->prompt_steps;
      std::vector<Function> conditions(steps.size());
      std::ranges::transform(steps, conditions.begin(),
                             [&](StepId step) { return condition(encoding->updates[step]); });
      const std::vector<bool> hold = encoding->hold_somewhere(
          are_timeouts ? reachable->states() & reachable->quiet() : reachable->states(), conditions);
      for (std::size_t at = 0; at < steps.size(); ++at) {
        if (hold[at]) found.push_back(steps[at]);
      }
    }
    std::ranges::sort(found);
    return found;
  }

  Work work;
  State entry;
  std::optional<Encoding> encoding;
  std::optional<Reachability> reachable;
};

LargeEnd::LargeEnd(const System& own_steps, const State& entry, Budget& budget, std::uint64_t most_work)
    : diagrams_(std::make_unique<Diagrams>(budget, most_work, entry)) {
  const std::span<const State> starts(&entry, 1);
  Domains domains = first_domains(own_steps, possibilities_from(own_steps, starts), starts);
  const std::vector<VariableId> order = annealed_order(own_steps, domains, 0, diagrams_->work);
  widen_until_done(std::move(domains), [&](const Domains& wide) {
    diagrams_->reachable.reset();
    Encoding& encoding = diagrams_->encoding.emplace(own_steps, wide, order, diagrams_->work);
    diagrams_->reachable.emplace(encoding, encoding.starts(starts)).add_stage();
  });
}

LargeEnd::~LargeEnd() = default;

void LargeEnd::project(const std::vector<VariableId>& variables,
                       const std::function<bool(const State&)>& visit) {
  std::map<Level, std::vector<VariableId>> wanted;
  for (const VariableId variable : variables)
    wanted[diagrams_->encoding->levels.level_of(variable)].push_back(variable);
  wanted.erase(0);
  State state = diagrams_->entry;
  diagrams_->project(diagrams_->reachable->states().node(), wanted, state, visit);
}

std::vector<StepId> LargeEnd::enabled_steps() {
  return diagrams_->steps_where([](const Update& update) { return update.enabled; });
}

std::vector<StepId> LargeEnd::steps_falsifying(ExprId condition) {
  Encoding& encoding = *diagrams_->encoding;
  Functions& functions = encoding.functions;
  return diagrams_->steps_where([&](const Update& update) {
    const Function is_false_after =
        functions.has_value(encoding.translator.value_after(condition, update.assigned), 0);
    return functions.both(functions.both(is_false_after, encoding.has_value(condition, 1)), update.enabled);
  });
}

}  // namespace unwedge::symbolic
