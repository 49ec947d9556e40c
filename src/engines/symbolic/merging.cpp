#include "engines/symbolic/merging.h"

#include <algorithm>

#include "engines/symbolic/ordering.h"
#include "engines/symbolic/translator.h"
#include "engines/tuning.h"
#include "system/positions.h"

namespace unwedge::symbolic {
namespace {

class Merger {
 public:
  Merger(System& system, const Domains& domains, std::span<const State> starts, Work& work)
      : system_(system),
        levels_(domains, order_by_element(system, domains), Levels::Sharing::None),
        translator_(system, levels_, work),
        functions_(translator_.functions()),
        writers_(system.variables.size()),
        steps_of_(system.processes.size()),
        compared_with_(system.variables.size()),
        is_read_whole_(system.variables.size()) {
    Table<ExprId, bool> seen(system.expressions.size());
    for (const Property& property : system.properties) note_reads(property.condition, seen);
    for (const StepId id : system.steps.ids()) {
      const Step& step = system.steps[id];
      if (!step.is_explored()) continue;
      for (const VariableId variable : writes_of(step)) writers_[variable].push_back(id);
      if (step.process) steps_of_[*step.process].push_back(id);
      for (const Conjunct& conjunct : step.guard | std::views::drop(step.process ? 1 : 0))
        note_reads(conjunct.condition, seen);
      for_each_effect(step, [&](const Effect& effect) { note_reads(effect.expr, seen); });
      for (const Wakeup& wakeup : step.wakeups) note_reads(wakeup.watched, seen);
    }
    for (const Process& process : system.processes) {
      std::set<Value>& entries = entries_[process.position];
      entries.insert(system.variables[process.position].initial.begin(),
                     system.variables[process.position].initial.end());
      for (const State& start : starts) entries.insert(start[process.position]);
    }
  }

  std::vector<Merge> run(bool keeps_fair_loops) {
    for (const ProcessId process : system_.processes.ids()) {
      const VariableId position = system_.processes[process].position;
      const auto restarts = [&](StepId id) {
        const Step& step = system_.steps[id];
        return step.is_own() && step.process != process;
      };
      if (levels_.level_of(position) == 0 || is_read_whole_[position] ||
          (keeps_fair_loops && std::ranges::any_of(writers_[position], restarts)))
        continue;
      for (const StepId step : steps_of_[process]) try_merge(step);
    }
    return std::move(merges_);
  }

 private:
  void note_reads(ExprId id, Table<ExprId, bool>& seen) {
    if (seen[id]) return;
    seen[id] = true;
    const Expressions& expressions = system_.expressions;
    const Expr& expr = expressions[id];
    if (expr.op == Op::Variable) is_read_whole_[expr.variable()] = true;
    if (expr.op == Op::Equal && expressions[expr.operands[0]].op == Op::Variable &&
        expressions.constant_value(expr.operands[1])) {
      compared_with_[expressions[expr.operands[0]].variable()].insert(expressions[expr.operands[1]].value);
      return;
    }
    for (const ExprId operand : expr.operands) note_reads(operand, seen);
  }

  bool is_test(const Step& step, VariableId position) const {
    const auto can_fail = [&](const Conjunct& part) { return system_.expressions[part.condition].can_fail; };
    return step.kind == Step::Kind::Branch && !step.effects.empty() &&
           step.effects.front().target == position &&
           system_.expressions.constant_value(step.effects.front().expr) &&
           std::ranges::none_of(step.guard, can_fail);
  }

  static bool only_moves(const Step& step) {
    return step.effects.size() == 1 && step.reactions.empty() && step.wakeups.empty();
  }

  std::vector<StepId> steps_at(ProcessId process, Value position) const {
    std::vector<StepId> steps;
    std::ranges::copy_if(steps_of_[process], std::back_inserter(steps), [&](StepId id) {
      return system_.steps[id].is_explored() && position_before(system_, system_.steps[id]) == position;
    });
    return steps;
  }

  bool is_only_way_to(StepId test, VariableId position, Value next) const {
    bool has_other = entries_.at(position).contains(next);
    for (const StepId id : writers_[position]) {
      if (id == test || !system_.steps[id].is_explored()) continue;
      for_each_effect(system_.steps[id], [&](const Effect& effect) {
        has_other = has_other || (effect.target == position &&
                                  system_.expressions.constant_value(effect.expr).value_or(next) == next);
      });
    }
    return !has_other;
  }

  /// The guard without the position, after some assignments.
  Function condition_of(StepId step, const Assignments& assigned = {}) {
    Function all = Functions::kTrue;
    for (const Conjunct& part : system_.steps[step].guard | std::views::drop(1))
      all = functions_.both(translator_.value_after(part.condition, assigned), all);
    return functions_.has_value(all, 1);
  }

  Function any_of(const std::vector<StepId>& steps) {
    Function any = Functions::kFalse;
    for (const StepId step : steps) any = functions_.either(condition_of(step), any);
    return any;
  }

  /// Whether the outcome can follow the test though the two never held together.
  bool can_miss_each_other(StepId test, StepId outcome, VariableId position) {
    const Value waiting_at = position_after(system_, system_.steps[test]);
    Step both{.guard = system_.steps[test].guard};
    both.guard.insert(both.guard.end(), system_.steps[outcome].guard.begin(),
                      system_.steps[outcome].guard.end());
    std::set<StepId> others;
    for (const VariableId variable : reads_of(system_, both)) {
      if (variable != position) others.insert(writers_[variable].begin(), writers_[variable].end());
    }
    const auto only = [&](Function holds, Function fails) {
      return functions_.if_else(fails, Functions::kFalse, holds);
    };
    const auto neither = [&](Function a, Function b) { return functions_.negation(functions_.either(a, b)); };
    bool can_lose_both = false;
    bool can_gain_outcome = false;
    for (const StepId other : others) {
      if (system_.steps[other].process == system_.steps[test].process) continue;
      if (!updates_.contains(other)) updates_.emplace(other, translator_.update(system_.steps[other]));
      const Update& update = updates_.at(other);
      // A restart abandons the chain.
      const Function stays = update.assigned.contains(position)
                                 ? functions_.has_value(update.assigned.at(position), waiting_at)
                                 : Functions::kTrue;
      const auto leads = [&](Function from, Function to) {
        return functions_.both(functions_.both(from, to), functions_.both(stays, update.enabled)) !=
               Functions::kFalse;
      };
      const Function first = condition_of(test);
      const Function second = condition_of(outcome);
      const Function first_after = condition_of(test, update.assigned);
      const Function second_after = condition_of(outcome, update.assigned);
      if (leads(only(first, second), only(second_after, first_after))) return true;
      can_lose_both = can_lose_both || leads(only(first, second), neither(first_after, second_after));
      can_gain_outcome = can_gain_outcome || leads(neither(first, second), only(second_after, first_after));
    }
    return can_lose_both && can_gain_outcome;
  }

  void try_merge(StepId id) {
    Step& test = system_.steps[id];
    const VariableId position = system_.processes[*test.process].position;
    if (!is_test(test, position) || !only_moves(test)) return;
    const Value from = position_before(system_, test);
    const Value to = position_after(system_, test);
    const std::set<Value>& observed = compared_with_[position];
    const std::vector<StepId> outcomes = steps_at(*test.process, to);
    const std::vector<StepId> siblings = steps_at(*test.process, from);
    const auto is_also_test = [&](StepId other) { return is_test(system_.steps[other], position); };
    if (from == to || observed.contains(from) || observed.contains(to) || outcomes.empty() ||
        !std::ranges::all_of(outcomes, is_also_test) || !std::ranges::all_of(siblings, is_also_test) ||
        !is_only_way_to(id, position, to) || any_of(outcomes) != any_of(siblings))
      return;
    for (const StepId outcome : outcomes) {
      const Step& step = system_.steps[outcome];
      // Where the outcome implies the test, the merged move can always wait until the outcome's moment.
      if (functions_.if_else(condition_of(id), Functions::kFalse, condition_of(outcome)) == Functions::kFalse)
        continue;
      if (!only_moves(step) || observed.contains(position_after(system_, step)) ||
          can_miss_each_other(id, outcome, position))
        return;
    }
    for (const StepId outcome : outcomes) {
      std::vector<Conjunct>& guard = system_.steps[outcome].guard;
      guard.insert(guard.erase(guard.begin()), test.guard.begin(), test.guard.end());
      // Only the test leads to the outcome, so a loop has both or neither.
      if (test.is_transient) system_.steps[outcome].is_transient = true;
      updates_.erase(outcome);
    }
    test.kind = Step::Kind::DormantFault;
    merges_.push_back({id, outcomes});
  }

  System& system_;
  Levels levels_;
  Translator translator_;
  Functions& functions_;
  Table<VariableId, std::vector<StepId>> writers_;
  Table<ProcessId, std::vector<StepId>> steps_of_;
  /// The values that a variable is compared with, other than by its own process's steps.
  Table<VariableId, std::set<Value>> compared_with_;
  Table<VariableId, bool> is_read_whole_;
  std::map<VariableId, std::set<Value>> entries_;  ///< Where each process may be at the start.
  std::map<StepId, Update> updates_;
  std::vector<Merge> merges_;
};

}  // namespace

std::vector<Merge> merge_tests(System& system, const Domains& domains, std::span<const State> starts,
                               bool keeps_fair_loops, Work& work) {
  // An open domain does not list every state, so nothing can be proved over it.
  if (has_timeouts(system) || std::ranges::count(system.steps, Step::Kind::Branch, &Step::kind) == 0 ||
      std::ranges::any_of(domains, &Domain::is_open))
    return {};
  // All or nothing, so that a fleet's members stay alike.
  System merged = system;
  std::vector<Merge> merges;
  if (work.attempt(tuning::kWorkForMerging,
                   [&] { merges = Merger(merged, domains, starts, work).run(keeps_fair_loops); }))
    system = std::move(merged);
  return merges;
}

}  // namespace unwedge::symbolic
