#include "explain/helpers.h"

#include <algorithm>

#include "explain/tuning.h"

namespace unwedge {

const std::optional<Stall>& Helpers::find(ExprId condition, std::optional<StepId> waiter) {
  if (const auto known = found_.find({condition, waiter}); known != found_.end()) return known->second;
  return found_[{condition, waiter}] =
             plan({condition, waiter, scene_.writes.expressions().variables_in({condition})});
}

std::optional<Stall> Helpers::plan(const Request& request) {
  const std::vector<VariableId>& variables = request.variables;
  if (variables.empty() || is_wake_up(scene_, request.condition)) return std::nullopt;
  if (variables.size() == 1 && scene_.system.variables[variables[0]].role == Variable::Role::Position)
    return processes_.to_reach(*scene_.system.variables[variables[0]].process, request.condition);

  bool was_cut_short = false;
  const std::vector<VariableId> component = with_their_component(variables);
  std::optional<Stall> stall = search(request, component, was_cut_short);
  if (component != variables && (!stall || stall->price >= 2 * price::kDormant)) {
    // The component may be what blocks itself, so let its other variables count as outside.
    std::optional<Stall> narrow = search(request, variables, was_cut_short);
    if (!stall || (narrow && narrow->price < stall->price)) stall = std::move(narrow);
  }
  if (stall && is_beside_the_point(request, *stall)) return std::nullopt;
  if (stall || !was_cut_short) return stall;

  // The way is too long to plan, but it must begin with some change.
  Expressions& expressions = scene_.writes.expressions();
  std::vector<ExprId> as_now;
  for (const VariableId variable : variables) {
    std::vector<ExprId> alternatives;
    for (const Value value : scene_.end.values(scene_.writes.read(variable)))
      alternatives.push_back(
          expressions.binary(Op::Equal, scene_.writes.read(variable), expressions.constant(value)));
    as_now.push_back(expressions.any(alternatives));
  }
  return search({expressions.negation(expressions.all(as_now)), request.waiter, variables}, variables,
                was_cut_short);
}

bool Helpers::is_plain(VariableId variable) {
  const Variable::Role role = scene_.system.variables[variable].role;
  return (role == Variable::Role::Data || role == Variable::Role::State) &&
         !scene_.system.variables[variable].process && !scene_.lacks.source_of(variable);
}

/// Whether only other components write it.
bool Helpers::is_input(VariableId variable) const {
  return std::ranges::none_of(scene_.writes.writers(variable), [&](StepId id) {
    const Step& step = scene_.system.steps[id];
    return step.is_own() && step.instance == scene_.system.variables[variable].instance;
  });
}

/// Whether it is another component's step that is not in play, and only one of several that write there.
bool Helpers::is_beside_the_point(const Request& request, const Stall& stall) const {
  if (scene_.is_insistent && !request.waiter) return false;
  const VariableId variable = request.variables.front();
  const auto is_own = [&](StepId step) { return scene_.system.steps[step].is_own(); };
  return stall.is_hopeless && stall.price >= price::kDormant && stall.price < price::kLastResort &&
         scene_.system.steps[stall.step].instance != scene_.system.variables[variable].instance &&
         std::ranges::count_if(scene_.writes.writers(variable), is_own) > 1;
}

/// The variables, and those of the same instances that decide how they change.
std::vector<VariableId> Helpers::with_their_component(const std::vector<VariableId>& variables) {
  const System& system = scene_.system;
  std::set<VariableId> found(variables.begin(), variables.end());
  for (std::vector<VariableId> open = variables; !open.empty();) {
    const VariableId variable = open.back();
    open.pop_back();
    const auto [entry, is_new] = neighbours_.try_emplace(variable);
    if (is_new && is_plain(variable)) {
      std::vector<ExprId> read;
      for (const StepId step : scene_.writes.writers(variable)) {
        if (!system.steps[step].is_own()) continue;
        for (const Conjunct& conjunct : system.steps[step].guard) read.push_back(conjunct.condition);
        read.push_back(scene_.writes.outcome(step).at(variable));
      }
      entry->second = scene_.writes.expressions().variables_in(std::move(read));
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

std::optional<Stall> Helpers::search(const Request& request, const std::vector<VariableId>& variables,
                                     bool& was_cut_short) {
  LocalSearch search(
      scene_, variables,
      {true, [&](const LocalSearch::Node& from, Move& move) { return review(request, from, move); },
       request.condition});
  const LocalSearch::Node* best = nullptr;
  Move last;
  for (std::size_t index = 0; const auto* node = search.node(index); ++index) {
    if (best != nullptr && node->rank >= best->rank_with(last)) break;
    if (node->parent == nullptr) continue;
    // What is left of the condition is about the values that the way has copied.
    const StepId step = node->move.step;
    std::optional<Move> rest = search.attempt(
        *node, step, {{Conjunct::Origin::When, request.condition, scene_.system.steps[step].span}});
    if (!rest || (best != nullptr && node->rank_with(*rest) >= best->rank_with(last))) continue;
    best = node;
    last = std::move(*rest);
    if (last.price == 0) break;
  }
  was_cut_short = search.was_cut_short();
  if (best == nullptr) return std::nullopt;
  std::vector<Move> moves = best->moves();
  Move& final_move = moves.back();
  final_move.requirements.insert(final_move.requirements.end(), last.requirements.begin(),
                                 last.requirements.end());
  if (!final_move.is_untimely)
    final_move.unmet.insert(final_move.unmet.end(), last.unmet.begin(), last.unmet.end());
  final_move.price += last.price;
  final_move.is_hopeless = final_move.is_hopeless || last.is_hopeless;
  return stall_of(request, moves);
}

/// Whether something is lacking that the waiting step itself changes.
bool Helpers::comes_after(const std::vector<Conjunct>& unmet, StepId waiter) {
  const Values& changed = scene_.writes.outcome(waiter);
  for (const Conjunct& requirement : unmet) {
    for (const Lack& lack : scene_.lacks.of(requirement.condition)) {
      for (const VariableId variable : scene_.writes.expressions().variables_in({lack.condition})) {
        if (changed.contains(variable)) return true;
      }
    }
  }
  return false;
}

bool Helpers::review(const Request& request, const LocalSearch::Node& from, Move& move) {
  const System& system = scene_.system;
  const Step& step = system.steps[move.step];
  const Variable& wanted = system.variables[request.variables.front()];
  const Stall stall = stall_of(move);
  // A condition that is true only at the wrong times needs another way than the one that it has.
  if (from.parent == nullptr && scene_.end.ever(request.condition) && stall.kind != Stall::Kind::Blocked)
    return false;
  // A process that is free to go on is no obstacle on the way to a later move that is blocked.
  if (step.process) move.price = stall.kind == Stall::Kind::InVain ? 0 : stall.price;
  move.is_hopeless = stall.is_hopeless;
  if (step.kind == Step::Kind::Timeout) move.price += price::kGivingUp;
  if (step.instance != wanted.instance) move.penalty += price::kOutsider;
  if (stall.kind == Stall::Kind::Unreachable) {
    // Of the steps that a process has left behind, the last was its last chance.
    const std::vector<StepId>& writers = scene_.writes.writers(request.variables.front());
    move.penalty += static_cast<int>(std::ranges::count_if(writers, [&](StepId other) {
      return other > move.step && system.steps[other].process == step.process;
    }));
  }
  if (request.waiter == move.step) {
    move.price += price::kLastResort;
  } else if (request.waiter &&
             (stall.step == request.waiter ||
              (stall.kind == Stall::Kind::Blocked && comes_after(stall.unmet, *request.waiter)))) {
    move.price += price::kAfterTheWaiter;
  }
  if (wanted.role == Variable::Role::Lock) {
    // A restart frees a mutex too, but it is the holder that others wait for.
    const auto holder = scene_.writes.expressions().constant_value(from.values.at(request.variables.front()));
    if (holder > 0 &&
        (!step.process || system.processes[*step.process].name != system.types[wanted.type].members[*holder]))
      move.price += price::kLastResort;
  }
  return true;
}

Stall Helpers::stall_of(const Move& move) {
  if (scene_.system.steps[move.step].process) return processes_.to_take(move.step, move.requirements);
  if (!move.is_blocked()) return {Stall::Kind::InVain, move.step};
  return {.kind = move.is_untimely ? Stall::Kind::Untimely : Stall::Kind::Blocked,
          .step = move.step,
          .unmet = move.unmet,
          .is_hopeless = move.is_hopeless,
          .requirements = move.requirements};
}

Stall Helpers::stall_of(const Request& request, const std::vector<Move>& moves) {
  Stall stall{Stall::Kind::InVain, moves.back().step};
  int total = 0;
  for (const Move& move : moves) {
    const bool is_later = stall.kind != Stall::Kind::InVain;
    total += is_later ? move.later_price() : move.price;
    // Freeing an earlier step would be no use if a later one can never run.
    if (!is_later || (move.is_hopeless && !stall.is_hopeless && move.price >= price::kLost)) {
      stall = stall_of(move);
      continue;
    }
    stall.then.push_back(move.step);
    if (!scene_.system.steps[move.step].process)
      stall.unmet_later.insert(stall.unmet_later.end(), move.unmet.begin(), move.unmet.end());
  }
  stall.price = stall.kind == Stall::Kind::InVain ? total + price::kLost : total;
  // Nobody needs to be told that a mutex is waiting for an `unlock`.
  if (scene_.system.variables[request.variables.front()].role == Variable::Role::Lock) stall.behind.reset();
  return stall;
}

}  // namespace unwedge
