#include "system/lower/requests.h"

#include <algorithm>

#include "system/substitution.h"

namespace unwedge::lower {
namespace {

constexpr VariableId kMark{UINT32_MAX};

bool has_marks(const std::vector<Effect>& effects) {
  return std::ranges::any_of(effects, [](const Effect& effect) {
    return is_mark(effect) || has_marks(effect.if_true) || has_marks(effect.if_false);
  });
}

void strip_marks(const Expressions& pool, std::vector<Effect>& effects) {
  std::vector<Effect> kept;
  for (Effect& effect : effects) {
    const auto is_empty = [&] { return effect.if_true.empty() && effect.if_false.empty(); };
    const bool was_empty = is_empty();
    strip_marks(pool, effect.if_true);
    strip_marks(pool, effect.if_false);
    if (!is_mark(effect) && (was_empty || !is_empty() || pool[effect.expr].can_fail))
      kept.push_back(std::move(effect));
  }
  effects = std::move(kept);
}

class RequestFinder {
 public:
  RequestFinder(Draft& draft, const std::vector<Conjunct>& guard)
      : draft_(draft), pool_(draft.pool()), guard_(guard) {}

  void walk(const std::vector<Effect>& effects, SymbolicValues values) {
    for (const Effect& effect : effects) {
      draft_.errors.charge(effect.span, 1 + values.size() / 8);
      if (is_mark(effect)) {
        note(draft_.requests[static_cast<std::size_t>(pool_[effect.expr].value)], effect.span, values);
        continue;
      }
      const ExprId test = Substitution(pool_, values)(effect.expr);
      enter(effect.if_true, test, values);
      enter(effect.if_false, pool_.negation(test), values);
      std::vector<Effect> plain = {effect};
      strip_marks(pool_, plain);
      for (const Effect& each : plain) SymbolicRun(pool_, draft_.system.variables).run(each, values);
    }
  }

  /// By rule, the conditions under which it refuses.
  std::map<RuleId, std::vector<ExprId>> refusals;
  ObjectWrites writes;

 private:
  void enter(const std::vector<Effect>& branch, ExprId test, const SymbolicValues& values) {
    if (!has_marks(branch) || is_implied(draft_, guard_, pool_.negation(test))) return;
    // Reports quote the condition, so what the guard has settled is left out of it.
    std::vector<ExprId> open = conjuncts_of(pool_, test);
    const bool is_shorter =
        std::erase_if(open, [&](ExprId part) { return is_implied(draft_, guard_, part); }) > 0;
    path_.push_back(is_shorter ? pool_.all(open) : test);
    walk(branch, values);
    path_.pop_back();
  }

  void note(const Draft::Request& request, Span span, const SymbolicValues& values) {
    const ExprId reached = pool_.all(path_);
    if (request.refusal) {
      const ExprId before = request.refusal->condition;
      const ExprId now = Substitution(pool_, values)(before);
      const ExprId refused = pool_.all(
          {reached, request.refusal->must_precede && now != before ? before : pool_.constant(1), now});
      std::vector<ExprId>& cases = refusals[request.refusal->rule];
      if (std::ranges::count(cases, refused) == 0) cases.push_back(refused);
      return;
    }
    ObjectWrite& write = writes[request.object->path];
    write.object = request.object;
    write.span = span;
    write.is_certain = write.is_certain || pool_.constant_value(reached) == 1;
    if (request.is_update) write.updates.push_back(reached);
  }

  Draft& draft_;
  Expressions& pool_;
  const std::vector<Conjunct>& guard_;
  std::vector<ExprId> path_;
};

}  // namespace

Effect mark_of(Draft& draft, const Draft::Request& request, Span span) {
  draft.errors.charge(span, 2);
  draft.requests.push_back(request);
  return {.target = kMark, .expr = draft.pool().constant(std::ssize(draft.requests) - 1), .span = span};
}

bool is_mark(const Effect& effect) {
  return effect.target == kMark;
}

ObjectWrites settle_requests(Draft& draft, Step& step) {
  if (!has_marks(step.effects)) return {};
  const std::vector<Effect> marked = step.effects;
  strip_marks(draft.pool(), step.effects);
  RequestFinder finder(draft, step.guard);
  finder.walk(marked, {});
  for (const auto& [id, cases] : finder.refusals) {
    const ExprId admits = draft.pool().negation(draft.pool().any(cases));
    const Rule& rule = draft.system.rules[id];
    if (!is_implied(draft, step.guard, admits))
      step.guard.push_back({Conjunct::Origin::Needs, admits, rule.span, rule.instance, id});
  }
  return std::move(finder.writes);
}

std::vector<Effect> unless_refused(Draft& draft, std::vector<Effect> effects, Span span) {
  Step alone{.effects = std::move(effects)};
  settle_requests(draft, alone);
  if (alone.guard.empty()) return std::move(alone.effects);
  std::vector<ExprId> admits;
  admits.reserve(alone.guard.size());
  for (const Conjunct& rule : alone.guard) admits.push_back(rule.condition);
  return {{std::nullopt, draft.pool().all(admits), std::move(alone.effects), {}, span}};
}

bool is_implied(Draft& draft, const std::vector<Conjunct>& guard, ExprId condition) {
  constexpr Value kMostCases = 64;
  Expressions& pool = draft.pool();
  if (const auto value = pool.constant_value(condition)) return *value != 0;
  const std::vector<VariableId> variables = pool.variables_in({condition});
  Value cases = 1;
  for (const VariableId variable : variables) {
    const Range range = draft.system.variables[variable].range;
    cases *= range.high - range.low + 1;
    // The ranges of positions and locks are not yet final.
    if (cases > kMostCases || draft.system.variables[variable].role == Variable::Role::Position ||
        draft.system.variables[variable].role == Variable::Role::Lock)
      return false;
  }
  std::vector<ExprId> exception = {pool.negation(condition)};
  for (const Conjunct& conjunct : guard) {
    for (const ExprId part : conjuncts_of(pool, conjunct.condition)) {
      if (std::ranges::includes(variables, pool.variables_in({part}))) exception.push_back(part);
    }
  }
  const ExprId is_exception = pool.all(exception);
  for (Value index = 0; index < cases; ++index) {
    SymbolicValues values;
    Value rest = index;
    for (const VariableId variable : variables) {
      const Range range = draft.system.variables[variable].range;
      const Value size = range.high - range.low + 1;
      values[variable] = pool.constant(range.low + rest % size);
      rest /= size;
    }
    if (pool.constant_value(Substitution(pool, values)(is_exception)) != 0) return false;
  }
  return true;
}

}  // namespace unwedge::lower
