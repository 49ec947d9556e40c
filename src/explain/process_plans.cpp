#include "explain/process_plans.h"

#include <algorithm>

#include "explain/tuning.h"

namespace unwedge {

std::vector<VariableId> ProcessPlans::variables_of(ProcessId process) const {
  const System& system = context_.system;
  const Process& declared = system.processes[process];
  const auto is_outsider = [&](StepId step) {
    return system.steps[step].is_own() && system.steps[step].process != process;
  };
  std::set<VariableId> written;
  for (const StepId step : context_.writes.writers(declared.position)) {
    if (system.steps[step].process != process) continue;
    for (const auto& [variable, value] : context_.writes.outcome(step)) written.insert(variable);
  }
  std::vector<VariableId> variables{declared.position};
  for (const VariableId id : written) {
    const Variable& variable = system.variables[id];
    if (variable.role == Variable::Role::Copy && variable.process == process) variables.push_back(id);
    if (variable.role != Variable::Role::Data || variable.instance != declared.instance) continue;
    if (system.variables[id].process == process ||
        std::ranges::none_of(context_.writes.writers(id), is_outsider))
      variables.push_back(id);
  }
  return variables;
}

bool ProcessPlans::review(ProcessId process, const LocalSearch::Node& from, PlanStep& move) const {
  const Step& step = context_.system.steps[move.step];
  if (step.process != process) {
    // A restart helps only if nothing else can, and only one that the system might really make.
    move.penalty = 4 * price::kLastResort;
    const VariableId position = context_.system.processes[process].position;
    const SymbolicValues& outcome = context_.writes.outcome(move.step);
    const auto moved = outcome.find(position);
    return moved != outcome.end() && context_.writes.expressions().constant_value(moved->second) &&
           move.price < price::kLost;
  }
  if (step.kind == Step::Kind::Timeout) move.penalty = price::kAbandoning;
  const auto is_test = [](const Conjunct& unmet) { return unmet.origin == Conjunct::Origin::Branch; };
  if (!from.is_past_a_block && std::ranges::any_of(move.unmet, is_test)) move.penalty = price::kOtherBranch;
  return true;
}

LocalSearch& ProcessPlans::search_of(ProcessId process, bool follows_variables) {
  if (const auto known = searches_.find({process, follows_variables}); known != searches_.end())
    return known->second;
  const std::vector<VariableId> variables =
      follows_variables ? variables_of(process) : std::vector{context_.system.processes[process].position};
  LocalSearch::Rules rules{.review = [this, process](const LocalSearch::Node& from, PlanStep& move) {
    return review(process, from, move);
  }};
  return searches_.try_emplace({process, follows_variables}, context_, variables, std::move(rules))
      .first->second;
}

std::optional<std::vector<PlanStep>> ProcessPlans::plan(ProcessId process, StepId step,
                                                        const std::vector<Conjunct>& requirements) {
  for (const bool follows_variables : {true, false}) {
    LocalSearch& search = search_of(process, follows_variables);
    const LocalSearch::Node* best = nullptr;
    PlanStep last;
    for (std::size_t index = 0; const auto* node = search.node(index); ++index) {
      if (best != nullptr && node->rank >= best->rank_with(last)) break;
      std::optional<PlanStep> move = search.attempt(*node, step, requirements);
      if (!move || (best != nullptr && node->rank_with(*move) >= best->rank_with(last))) continue;
      best = node;
      last = std::move(*move);
    }
    if (best == nullptr) continue;
    std::vector<PlanStep> moves = best->moves();
    moves.push_back(std::move(last));
    return moves;
  }
  return std::nullopt;
}

/// Tests and wake-ups are not steps that anyone wrote.
bool ProcessPlans::is_silent(const PlanStep& move) const {
  const Step& step = context_.system.steps[move.step];
  return step.kind == Step::Kind::Branch || std::ranges::any_of(step.guard, [&](const Conjunct& conjunct) {
           return is_wake_up(context_, conjunct.condition);
         });
}

BlockedPlan ProcessPlans::blocked_plan_of(ProcessId process, const std::vector<PlanStep>& moves) const {
  const auto is_real = [&](const Conjunct& unmet) { return !is_wake_up(context_, unmet.condition); };
  // A reconciler that would find nothing to do is not waiting to be woken.
  auto first = std::ranges::find_if(
      moves, [&](const PlanStep& move) { return std::ranges::any_of(move.unmet, is_real); });
  const bool only_sleeps = first == moves.end();
  if (only_sleeps) first = std::ranges::find_if(moves, &PlanStep::is_blocked);
  const StepId target = moves.back().step;
  if (first == moves.end()) return {BlockedPlan::Kind::InVain, target, {}, {}, {}, price::kDormant / 2};

  BlockedPlan blocked{first->is_untimely ? BlockedPlan::Kind::Untimely : BlockedPlan::Kind::Blocked,
                      first->step, first->unmet};
  blocked.is_hopeless = first->is_hopeless;
  for (auto move = first; move != moves.end(); ++move) {
    blocked.requirements.insert(blocked.requirements.end(), move->requirements.begin(),
                                move->requirements.end());
    blocked.price += move == first ? move->price : move->later_price();
    if (context_.system.steps[move->step].process != process) blocked.price += price::kLost;
    if (move != first && !is_silent(*move)) blocked.then.push_back(move->step);
  }
  if (only_sleeps) blocked.price += price::kOpen;
  if (!only_sleeps && is_silent(*first)) {
    // What an `if` lacks is told as a wait of the step behind it.
    blocked.step = target;
    blocked.then.clear();
    std::erase_if(blocked.unmet, std::not_fn(is_real));
  }
  if (blocked.step != target) blocked.behind = target;
  return blocked;
}

const BlockedPlan& ProcessPlans::to_take(StepId step, const std::vector<Conjunct>& requirements) {
  std::vector<ExprId> key;
  key.reserve(requirements.size());
  for (const Conjunct& requirement : requirements) key.push_back(requirement.condition);
  if (const auto known = blocked_plans_.find({step, key}); known != blocked_plans_.end())
    return known->second;
  const ProcessId process = *context_.system.steps[step].process;
  const auto moves = plan(process, step, requirements);
  if (moves) return blocked_plans_[{step, key}] = blocked_plan_of(process, *moves);
  BlockedPlan blocked{.kind = BlockedPlan::Kind::Unreachable,
                      .step = step,
                      .unmet = {context_.system.steps[step].guard.front()},
                      .price = price::kLost,
                      .is_hopeless = true};
  for (const Conjunct& requirement : requirements) {
    if (context_.end.ever(requirement.condition)) continue;
    for (const UnmetCondition& need : context_.unmet_conditions.of(requirement.condition))
      blocked.price += need.price;
  }
  return blocked_plans_[{step, key}] = std::move(blocked);
}

std::optional<BlockedPlan> ProcessPlans::to_reach(ProcessId process, ExprId condition) {
  auto moves = plan(process, StepId(), {{Conjunct::Origin::When, condition}});
  if (!moves || moves->size() < 2) return std::nullopt;
  moves->pop_back();
  // The way ends with the first written step that is held up: any later one only follows from it.
  const auto blocked =
      std::ranges::find_if(*moves, [&](const PlanStep& move) { return move.price >= price::kOpen; });
  const auto written =
      std::find_if(blocked, moves->end(), [&](const PlanStep& move) { return !is_silent(move); });
  if (written != moves->end()) moves->erase(written + 1, moves->end());
  BlockedPlan plan = blocked_plan_of(process, *moves);
  plan.behind.reset();
  return plan;
}

}  // namespace unwedge
