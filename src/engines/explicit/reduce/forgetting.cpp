#include "engines/explicit/reduce/forgetting.h"

#include <algorithm>
#include <map>
#include <set>

namespace unwedge {
namespace {

/// One step of a process, as a move between its positions.
struct ControlEdge {
  StepId step;
  Value from = 0;
  std::set<Value> to;
  std::vector<VariableId> reads;
};

struct Flow {
  std::vector<ControlEdge> moves;
  std::set<Value> restarts;  ///< Where other steps can send the process, from anywhere.
  bool is_known = true;
};

bool assigns_outright(const Step& step, VariableId variable) {
  return std::ranges::count(step.effects, variable, &Effect::target) > 0;
}

Table<ProcessId, Flow> flows_of(const System& system) {
  std::map<VariableId, ProcessId> by_position;
  for (const ProcessId id : system.processes.ids()) by_position[system.processes[id].position] = id;
  Table<ProcessId, Flow> flows(system.processes.size());
  for (const StepId id : system.steps.ids()) {
    const Step& step = system.steps[id];
    if (!step.is_explored()) continue;
    if (step.process) {
      const Expr& test = system.expressions[step.guard.front().condition];
      if (test.op != Op::Equal) flows[*step.process].is_known = false;
      const Value from = test.op == Op::Equal ? system.expressions[test.operands[1]].value : 0;
      flows[*step.process].moves.push_back({id, from, {}, reads_of(system, step)});
      if (!assigns_outright(step, system.processes[*step.process].position)) {
        flows[*step.process].moves.back().to.insert(from);
      }
    }
    for_each_effect(step, [&](const Effect& effect) {
      const auto moved = effect.target ? by_position.find(*effect.target) : by_position.end();
      if (moved == by_position.end()) return;
      Flow& flow = flows[moved->second];
      const auto position = system.expressions.constant_value(effect.expr);
      flow.is_known = flow.is_known && position;
      (step.process == moved->second ? flow.moves.back().to : flow.restarts).insert(position.value_or(0));
    });
  }
  return flows;
}

/// The variables that a property reads, or a step outside any process.
std::vector<VariableId> read_outside_processes(const System& system) {
  std::vector<ExprId> roots;
  for (const Property& property : system.properties) roots.push_back(property.condition);
  for (const Step& step : system.steps) {
    if (!step.is_explored()) continue;
    for (const Wakeup& wakeup : step.wakeups) roots.push_back(wakeup.watched);
    if (step.process) continue;
    for (const Conjunct& conjunct : step.guard) roots.push_back(conjunct.condition);
    for_each_effect(step, [&](const Effect& effect) { roots.push_back(effect.expr); });
  }
  return system.expressions.variables_in(std::move(roots));
}

std::set<Value> live_positions(const System& system, const Flow& flow, VariableId variable) {
  std::set<Value> live;
  const auto is_live = [&](Value position) { return live.contains(position); };
  for (bool changed = true; changed;) {
    changed = false;
    for (const ControlEdge& move : flow.moves | std::views::reverse) {
      if (std::ranges::binary_search(move.reads, variable) ||
          (!assigns_outright(system.steps[move.step], variable) && std::ranges::any_of(move.to, is_live))) {
        changed = live.insert(move.from).second || changed;
      }
    }
  }
  return live;
}

bool forget(System& system, const Flow& flow, VariableId variable) {
  const std::set<Value> live = live_positions(system, flow, variable);
  const auto is_live = [&](Value position) { return live.contains(position); };
  if (std::ranges::any_of(flow.restarts, is_live)) return false;
  const ExprId initial = system.expressions.constant(system.variables[variable].initial.front());
  bool forgotten = false;
  for (const ControlEdge& move : flow.moves) {
    Step& step = system.steps[move.step];
    const bool may_hold_value = is_live(move.from) || std::ranges::binary_search(writes_of(step), variable);
    // The `on` blocks run after the step's own effects, and may still want the value.
    const bool is_wanted =
        std::ranges::binary_search(reads_of(system, Step{.reactions = step.reactions}), variable);
    if (!may_hold_value || is_wanted || std::ranges::any_of(move.to, is_live)) continue;
    step.effects.push_back({.target = variable, .expr = initial, .span = step.span});
    forgotten = true;
  }
  return forgotten;
}

}  // namespace

std::vector<VariableId> forget_dead_variables(System& system) {
  const Table<ProcessId, Flow> flows = flows_of(system);
  std::map<VariableId, std::set<ProcessId>> readers;
  for (const ProcessId process : flows.ids()) {
    for (const ControlEdge& move : flows[process].moves) {
      for (const VariableId variable : move.reads) readers[variable].insert(process);
    }
  }
  for (const VariableId variable : read_outside_processes(system)) readers.erase(variable);

  std::vector<VariableId> forgotten;
  for (const auto& [variable, processes] : readers) {
    if (processes.size() > 1 || system.variables[variable].role == Variable::Role::Position) continue;
    const Flow& flow = flows[*processes.begin()];
    if (flow.is_known && forget(system, flow, variable)) forgotten.push_back(variable);
  }
  return forgotten;
}

}  // namespace unwedge
