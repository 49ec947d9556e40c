#include "explain/process_plans.h"

#include <algorithm>

#include "explain/tuning.h"

namespace unwedge {

std::vector<VariableId> ProcessPlans::variables_of(ProcessId process) const {
  const System& system = scene_.system;
  const Process& declared = system.processes[process];
  const auto is_outsider = [&](StepId step) {
    return system.steps[step].is_own() && system.steps[step].process != process;
  };
  std::set<VariableId> written;
  for (const StepId step : scene_.writes.writers(declared.position)) {
    if (system.steps[step].process != process) continue;
    for (const auto& [variable, value] : scene_.writes.outcome(step)) written.insert(variable);
  }
  std::vector<VariableId> variables{declared.position};
  for (const VariableId id : written) {
    const Variable& variable = system.variables[id];
    if (variable.role != Variable::Role::Data || variable.instance != declared.instance) continue;
    if (system.variables[id].process == process ||
        std::ranges::none_of(scene_.writes.writers(id), is_outsider))
      variables.push_back(id);
  }
  return variables;
}

bool ProcessPlans::review(ProcessId process, const LocalSearch::Node& from, Move& move) const {
  const Step& step = scene_.system.steps[move.step];
  if (step.process != process) {
    // A restart helps only if nothing else can, and only one that the system might really make.
    move.penalty = 4 * price::kLastResort;
    const VariableId position = scene_.system.processes[process].position;
    const Values& outcome = scene_.writes.outcome(move.step);
    const auto moved = outcome.find(position);
    return moved != outcome.end() && scene_.writes.expressions().constant_value(moved->second) &&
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
      follows_variables ? variables_of(process) : std::vector{scene_.system.processes[process].position};
  LocalSearch::Rules rules{.review = [this, process](const LocalSearch::Node& from, Move& move) {
    return review(process, from, move);
  }};
  return searches_.try_emplace({process, follows_variables}, scene_, variables, std::move(rules))
      .first->second;
}

std::optional<std::vector<Move>> ProcessPlans::plan(ProcessId process, StepId step,
                                                    const std::vector<Conjunct>& requirements) {
  for (const bool follows_variables : {true, false}) {
    LocalSearch& search = search_of(process, follows_variables);
    const LocalSearch::Node* best = nullptr;
    Move last;
    for (std::size_t index = 0; const auto* node = search.node(index); ++index) {
      if (best != nullptr && node->rank >= best->rank_with(last)) break;
      std::optional<Move> move = search.attempt(*node, step, requirements);
      if (!move || (best != nullptr && node->rank_with(*move) >= best->rank_with(last))) continue;
      best = node;
      last = std::move(*move);
    }
    if (best == nullptr) continue;
    std::vector<Move> moves = best->moves();
    moves.push_back(std::move(last));
    return moves;
  }
  return std::nullopt;
}

/// Tests and wake-ups are not steps that anyone wrote.
bool ProcessPlans::is_silent(const Move& move) const {
  const Step& step = scene_.system.steps[move.step];
  return step.kind == Step::Kind::Branch || std::ranges::any_of(step.guard, [&](const Conjunct& conjunct) {
           return is_wake_up(scene_, conjunct.condition);
         });
}

Stall ProcessPlans::stall_of(ProcessId process, const std::vector<Move>& moves) const {
  const auto is_real = [&](const Conjunct& unmet) { return !is_wake_up(scene_, unmet.condition); };
  // A reconciler that would find nothing to do is not waiting to be woken.
  auto first =
      std::ranges::find_if(moves, [&](const Move& move) { return std::ranges::any_of(move.unmet, is_real); });
  const bool only_sleeps = first == moves.end();
  if (only_sleeps) first = std::ranges::find_if(moves, &Move::is_blocked);
  const StepId target = moves.back().step;
  if (first == moves.end()) return {Stall::Kind::InVain, target, {}, {}, {}, price::kDormant / 2};

  Stall stall{first->is_untimely ? Stall::Kind::Untimely : Stall::Kind::Blocked, first->step, first->unmet};
  stall.is_hopeless = first->is_hopeless;
  for (auto move = first; move != moves.end(); ++move) {
    stall.requirements.insert(stall.requirements.end(), move->requirements.begin(), move->requirements.end());
    stall.price += move == first ? move->price : move->later_price();
    if (scene_.system.steps[move->step].process != process) stall.price += price::kLost;
    if (move != first && !is_silent(*move)) stall.then.push_back(move->step);
  }
  if (only_sleeps) stall.price += price::kOpen;
  if (!only_sleeps && is_silent(*first)) {
    // What an `if` lacks is told as a wait of the step behind it.
    stall.step = target;
    stall.then.clear();
    std::erase_if(stall.unmet, std::not_fn(is_real));
  }
  if (stall.step != target) stall.behind = target;
  return stall;
}

const Stall& ProcessPlans::to_take(StepId step, const std::vector<Conjunct>& requirements) {
  std::vector<ExprId> key;
  key.reserve(requirements.size());
  for (const Conjunct& requirement : requirements) key.push_back(requirement.condition);
  if (const auto known = stalls_.find({step, key}); known != stalls_.end()) return known->second;
  const ProcessId process = *scene_.system.steps[step].process;
  const auto moves = plan(process, step, requirements);
  if (moves) return stalls_[{step, key}] = stall_of(process, *moves);
  Stall stall{.kind = Stall::Kind::Unreachable,
              .step = step,
              .unmet = {scene_.system.steps[step].guard.front()},
              .price = price::kLost,
              .is_hopeless = true};
  for (const Conjunct& requirement : requirements) {
    if (scene_.end.ever(requirement.condition)) continue;
    for (const Lack& lack : scene_.lacks.of(requirement.condition)) stall.price += lack.price;
  }
  return stalls_[{step, key}] = std::move(stall);
}

std::optional<Stall> ProcessPlans::to_reach(ProcessId process, ExprId condition) {
  auto moves = plan(process, StepId(), {{Conjunct::Origin::When, condition}});
  if (!moves || moves->size() < 2) return std::nullopt;
  moves->pop_back();
  // The way ends with the first written step that is held up: any later one only follows from it.
  const auto blocked =
      std::ranges::find_if(*moves, [&](const Move& move) { return move.price >= price::kOpen; });
  const auto written =
      std::find_if(blocked, moves->end(), [&](const Move& move) { return !is_silent(move); });
  if (written != moves->end()) moves->erase(written + 1, moves->end());
  Stall stall = stall_of(process, *moves);
  stall.behind.reset();
  return stall;
}

}  // namespace unwedge
