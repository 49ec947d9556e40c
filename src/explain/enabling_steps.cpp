#include "explain/enabling_steps.h"

#include <algorithm>

#include "explain/tuning.h"

namespace unwedge {

const std::optional<BlockedPlan>& EnablingSteps::find(ExprId condition, std::optional<StepId> waiter) {
  if (const auto known = found_.find({condition, waiter}); known != found_.end()) return known->second;
  return found_[{condition, waiter}] =
             plan({condition, waiter, context_.writes.expressions().variables_in({condition})});
}

std::optional<BlockedPlan> EnablingSteps::plan(const Request& request) {
  const std::vector<VariableId>& variables = request.variables;
  if (variables.empty() || is_wake_up(context_, request.condition)) return std::nullopt;
  if (variables.size() == 1 && context_.system.variables[variables[0]].role == Variable::Role::Position)
    return processes_.to_reach(*context_.system.variables[variables[0]].process, request.condition);

  bool was_cut_short = false;
  const std::vector<VariableId> component = with_their_component(variables);
  std::optional<BlockedPlan> blocked = search(request, component, was_cut_short);
  if (component != variables && (!blocked || blocked->price >= 2 * price::kDormant)) {
    // The component may be what blocks itself, so let its other variables count as outside.
    std::optional<BlockedPlan> narrow = search(request, variables, was_cut_short);
    if (!blocked || (narrow && narrow->price < blocked->price)) blocked = std::move(narrow);
  }
  if (blocked && is_beside_the_point(request, *blocked)) return std::nullopt;
  if (blocked || !was_cut_short) return blocked;

  // The way is too long to plan, but it must begin with some change.
  Expressions& expressions = context_.writes.expressions();
  std::vector<ExprId> as_now;
  for (const VariableId variable : variables) {
    std::vector<ExprId> alternatives;
    for (const Value value : context_.end.values(context_.writes.read(variable)))
      alternatives.push_back(
          expressions.binary(Op::Equal, context_.writes.read(variable), expressions.constant(value)));
    as_now.push_back(expressions.any(alternatives));
  }
  return search({expressions.negation(expressions.all(as_now)), request.waiter, variables}, variables,
                was_cut_short);
}

bool EnablingSteps::is_plain(VariableId variable) {
  const Variable::Role role = context_.system.variables[variable].role;
  return (role == Variable::Role::Data || role == Variable::Role::State) &&
         !context_.system.variables[variable].process && !context_.unmet_conditions.source_of(variable);
}

/// Whether only other components write it.
bool EnablingSteps::is_input(VariableId variable) const {
  return std::ranges::none_of(context_.writes.writers(variable), [&](StepId id) {
    const Step& step = context_.system.steps[id];
    return step.is_own() && step.instance == context_.system.variables[variable].instance;
  });
}

/// Whether it is another component's step that is not in play, and only one of several that write there.
bool EnablingSteps::is_beside_the_point(const Request& request, const BlockedPlan& blocked) const {
  if (context_.is_insistent && !request.waiter) return false;
  const VariableId variable = request.variables.front();
  const auto is_own = [&](StepId step) { return context_.system.steps[step].is_own(); };
  return blocked.is_hopeless && blocked.price >= price::kDormant && blocked.price < price::kLastResort &&
         context_.system.steps[blocked.step].instance != context_.system.variables[variable].instance &&
         std::ranges::count_if(context_.writes.writers(variable), is_own) > 1;
}

/// The variables, and those of the same instances that decide how they change.
std::vector<VariableId> EnablingSteps::with_their_component(const std::vector<VariableId>& variables) {
  const System& system = context_.system;
  std::set<VariableId> found(variables.begin(), variables.end());
  for (std::vector<VariableId> open = variables; !open.empty();) {
    const VariableId variable = open.back();
    open.pop_back();
    const auto [entry, is_new] = neighbours_.try_emplace(variable);
    if (is_new && is_plain(variable)) {
      std::vector<ExprId> read;
      for (const StepId step : context_.writes.writers(variable)) {
        if (!system.steps[step].is_own()) continue;
        for (const Conjunct& conjunct : system.steps[step].guard) read.push_back(conjunct.condition);
        read.push_back(context_.writes.outcome(step).at(variable));
      }
      entry->second = context_.writes.expressions().variables_in(std::move(read));
      std::erase_if(entry->second, [&](VariableId other) {
        return system.variables[other].instance != system.variables[variable].instance || !is_plain(other) ||
               is_input(other);
      });
    }
    for (const VariableId other : entry->second) {
      if (found.insert(other).second) open.push_back(other);
    }
  }
  return {found.begin(), found.end()};
}

std::optional<BlockedPlan> EnablingSteps::search(const Request& request,
                                                 const std::vector<VariableId>& variables,
                                                 bool& was_cut_short) {
  LocalSearch search(
      context_, variables,
      {true, [&](const LocalSearch::Node& from, PlanStep& move) { return review(request, from, move); },
       request.condition});
  const LocalSearch::Node* best = nullptr;
  PlanStep last;
  for (std::size_t index = 0; const auto* node = search.node(index); ++index) {
    if (best != nullptr && node->rank >= best->rank_with(last)) break;
    if (node->parent == nullptr) continue;
    // What is left of the condition is about the values that the way has copied.
    const StepId step = node->move.step;
    std::optional<PlanStep> rest = search.attempt(
        *node, step, {{Conjunct::Origin::When, request.condition, context_.system.steps[step].span}});
    if (!rest || (best != nullptr && node->rank_with(*rest) >= best->rank_with(last))) continue;
    best = node;
    last = std::move(*rest);
    if (last.price == 0) break;
  }
  was_cut_short = search.was_cut_short();
  if (best == nullptr) return std::nullopt;
  std::vector<PlanStep> moves = best->moves();
  PlanStep& final_move = moves.back();
  final_move.requirements.insert(final_move.requirements.end(), last.requirements.begin(),
                                 last.requirements.end());
  if (!final_move.is_untimely)
    final_move.unmet.insert(final_move.unmet.end(), last.unmet.begin(), last.unmet.end());
  final_move.price += last.price;
  final_move.is_hopeless = final_move.is_hopeless || last.is_hopeless;
  return blocked_plan_of(request, moves);
}

/// Whether something is lacking that the waiting step itself changes.
bool EnablingSteps::comes_after(const std::vector<Conjunct>& unmet, StepId waiter) {
  const SymbolicValues& changed = context_.writes.outcome(waiter);
  for (const Conjunct& requirement : unmet) {
    for (const UnmetCondition& need : context_.unmet_conditions.of(requirement.condition)) {
      for (const VariableId variable : context_.writes.expressions().variables_in({need.condition})) {
        if (changed.contains(variable)) return true;
      }
    }
  }
  return false;
}

bool EnablingSteps::review(const Request& request, const LocalSearch::Node& from, PlanStep& move) {
  const System& system = context_.system;
  const Step& step = system.steps[move.step];
  const Variable& wanted = system.variables[request.variables.front()];
  const BlockedPlan blocked = blocked_plan_of(move);
  // A condition that is true only at the wrong times needs another way than the one that it has.
  if (from.parent == nullptr && context_.end.ever(request.condition) &&
      blocked.kind != BlockedPlan::Kind::Blocked)
    return false;
  // A process that is free to go on is no obstacle on the way to a later move that is blocked.
  if (step.process) move.price = blocked.kind == BlockedPlan::Kind::InVain ? 0 : blocked.price;
  move.is_hopeless = blocked.is_hopeless;
  if (step.kind == Step::Kind::Timeout) move.price += price::kGivingUp;
  if (step.instance != wanted.instance) move.penalty += price::kOutsider;
  if (blocked.kind == BlockedPlan::Kind::Unreachable) {
    // Of the steps that a process has left behind, the last was its last chance.
    const std::vector<StepId>& writers = context_.writes.writers(request.variables.front());
    move.penalty += static_cast<int>(std::ranges::count_if(writers, [&](StepId other) {
      return other > move.step && system.steps[other].process == step.process;
    }));
  }
  if (request.waiter == move.step) {
    move.price += price::kLastResort;
  } else if (request.waiter &&
             (blocked.step == request.waiter ||
              (blocked.kind == BlockedPlan::Kind::Blocked && comes_after(blocked.unmet, *request.waiter)))) {
    move.price += price::kAfterTheWaiter;
  }
  if (wanted.role == Variable::Role::Lock) {
    // A restart frees a mutex too, but it is the holder that others wait for.
    const auto holder =
        context_.writes.expressions().constant_value(from.values.at(request.variables.front()));
    if (holder > 0 &&
        (!step.process || system.processes[*step.process].name != system.types[wanted.type].members[*holder]))
      move.price += price::kLastResort;
  }
  return true;
}

BlockedPlan EnablingSteps::blocked_plan_of(const PlanStep& move) {
  if (context_.system.steps[move.step].process) return processes_.to_take(move.step, move.requirements);
  if (!move.is_blocked()) return {BlockedPlan::Kind::InVain, move.step};
  return {.kind = move.is_untimely ? BlockedPlan::Kind::Untimely : BlockedPlan::Kind::Blocked,
          .step = move.step,
          .unmet = move.unmet,
          .is_hopeless = move.is_hopeless,
          .requirements = move.requirements};
}

BlockedPlan EnablingSteps::blocked_plan_of(const Request& request, const std::vector<PlanStep>& moves) {
  BlockedPlan blocked{BlockedPlan::Kind::InVain, moves.back().step};
  int total = 0;
  for (const PlanStep& move : moves) {
    const bool is_later = blocked.kind != BlockedPlan::Kind::InVain;
    total += is_later ? move.later_price() : move.price;
    // Freeing an earlier step would be no use if a later one can never run.
    if (!is_later || (move.is_hopeless && !blocked.is_hopeless && move.price >= price::kLost)) {
      blocked = blocked_plan_of(move);
      continue;
    }
    blocked.then.push_back(move.step);
    if (!context_.system.steps[move.step].process)
      blocked.unmet_later.insert(blocked.unmet_later.end(), move.unmet.begin(), move.unmet.end());
  }
  blocked.price = blocked.kind == BlockedPlan::Kind::InVain ? total + price::kLost : total;
  // Nobody needs to be told that a mutex is waiting for an `unlock`.
  if (context_.system.variables[request.variables.front()].role == Variable::Role::Lock)
    blocked.behind.reset();
  return blocked;
}

}  // namespace unwedge
