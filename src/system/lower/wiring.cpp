#include "system/lower/wiring.h"

#include <fmt/core.h>

#include <algorithm>

#include "language/limits.h"
#include "system/lower/delays.h"
#include "system/lower/effects.h"
#include "system/lower/evaluate.h"
#include "system/lower/paths.h"
#include "system/lower/variables.h"
#include "system/lower/wording.h"

namespace unwedge::lower {
namespace {

/// Returns the number of effects, nested ones included.
std::size_t gather_assignments(const std::vector<Effect>& effects, std::vector<const Effect*>& assignments) {
  std::size_t count = effects.size();
  for (const Effect& effect : effects) {
    if (effect.target) assignments.push_back(&effect);
    count += gather_assignments(effect.if_true, assignments);
    count += gather_assignments(effect.if_false, assignments);
  }
  return count;
}

/// If the path names no step under these options, what goes with it is dead code.
void attempt_for(Draft& draft, const syntax::Expr& path, const Scope& scope, std::vector<ReachedStep>& steps,
                 const std::function<void()>& work) {
  draft.mistakes.attempt([&] { steps = steps_at(draft, path, scope); });
  if (steps.empty()) {
    draft.mistakes.attempt_dead(work);
  } else {
    draft.mistakes.attempt(work);
  }
}

void add_needs(Draft& draft, const syntax::Needs& needs, const Scope& scope) {
  std::vector<ReachedStep> steps;
  std::vector<Conjunct> conjuncts;
  attempt_for(draft, needs.path, scope, steps,
              [&] { add_conjuncts(draft, needs.condition, scope, Conjunct::Origin::Needs, conjuncts); });
  for (const ReachedStep& reached : steps) {
    draft.mistakes.charge(needs.path.span, conjuncts.size());
    for (Conjunct conjunct : conjuncts) {
      conjunct.condition = draft.pool().any({draft.pool().negation(reached.condition), conjunct.condition});
      conjunct.required_by = scope.block->instance->id;
      draft.system.steps[reached.step].guard.push_back(conjunct);
    }
  }
}

void add_reaction(Draft& draft, const syntax::On& on, const Scope& scope) {
  std::vector<ReachedStep> steps;
  std::vector<Effect> effects;
  attempt_for(draft, on.path, scope, steps, [&] { add_effects(draft, on.effects, scope, nullptr, effects); });
  if (effects.empty()) return;
  std::vector<const Effect*> assignments;
  const std::size_t size = gather_assignments(effects, assignments);
  for (const ReachedStep& reached : steps) {
    draft.mistakes.charge(on.path.span, 2 * size);
    auto& reactions = draft.system.steps[reached.step].reactions;
    if (draft.pool().constant_value(reached.condition) == 1) {
      reactions.push_back(effects);
    } else {
      reactions.push_back({Effect{std::nullopt, reached.condition, effects, {}, on.path.span}});
    }
  }
}

/// The blocks of one step have no order, so they must not disagree about a variable.
void check_reactions(Draft& draft, const Step& step) {
  struct Writes {
    const Effect* first;
    const std::vector<Effect>* block;
    bool is_one_constant;
  };
  std::map<VariableId, Writes> written;
  for (const std::vector<Effect>& reaction : step.reactions) {
    std::vector<const Effect*> assignments;
    gather_assignments(reaction, assignments);
    for (const Effect* effect : assignments) {
      Writes& writes = written.try_emplace(*effect->target, Writes{effect, &reaction, true}).first->second;
      writes.is_one_constant = writes.is_one_constant && effect->expr == writes.first->expr &&
                               draft.pool().constant_value(effect->expr).has_value();
      if (writes.block == &reaction || writes.is_one_constant) continue;
      draft.mistakes.report(effect->span, "conflicting-writes",
                            fmt::format("two 'on' blocks of {} assign {}, and not the same constant",
                                        step.name, draft.system.variables[*effect->target].name),
                            "the other is at " + place_text(draft, writes.first->span));
    }
  }
}

/// Decides which `allow` each fault falls under, then gives each `allow` its budget.
class Allowances {
 public:
  explicit Allowances(Draft& draft) : draft_(draft) {}

  void claim(const Placed& placed, std::size_t place) {
    const auto& allow = *placed.member->as<syntax::Allow>();
    const Value max = allow.max ? constant_integer(draft_, *allow.max, *placed.scope, "'max'") : 1;
    if (max < 0 || max > limits::kVariableBound) {
      draft_.mistakes.fail(allow.max->span, "out-of-range", "'max' must lie within 0..2^31");
    }
    const std::vector<ReachedStep> steps = steps_at(draft_, allow.path, *placed.scope);
    Block& block = *placed.scope->block;
    Claim claim{
        {declared_as(labelled(block.path.member(path_text(draft_, allow.path)), placed.labels),
                     describe(draft_, placed.member->description, *placed.scope), allow.path.span, block.id),
         max},
        &draft_.symbols.emplace_back(Symbol{.block = &block, .place = place}),
        placed.from_scenario};
    for (const ReachedStep& reached : steps) {
      if (draft_.system.steps[reached.step].kind != Step::Kind::DormantFault) continue;
      claim.allowance.faults.push_back(reached.step);
      const auto [other, is_first] =
          claimed_.emplace(std::pair(reached.step, placed.from_scenario), allow.path.span);
      if (is_first) continue;
      draft_.mistakes.fail(allow.path.span, "overlapping-allow",
                           fmt::format("{} is allowed twice", draft_.system.steps[reached.step].name),
                           "the other 'allow' is at " + place_text(draft_, other->second));
    }
    if (!steps.empty() && claim.allowance.faults.empty()) {
      draft_.mistakes.fail(allow.path.span, "not-a-fault",
                           fmt::format("'{}' is not a fault", path_text(draft_, allow.path)),
                           "only what is declared with 'fault' needs an 'allow'");
    }
    claims_.push_back(std::move(claim));
  }

  void grant() {
    for (Claim& claim : claims_) {
      FaultBudget& allowance = claim.allowance;
      if (!claim.from_scenario) {
        std::erase_if(allowance.faults, [&](StepId fault) { return claimed_.contains({fault, true}); });
      }
      if (allowance.faults.empty() || allowance.max == 0) continue;
      const VariableId used = add_variable(draft_, *claim.owner,
                                           {{allowance.name + ".used", "", allowance.span},
                                            Variable::Role::Budget,
                                            kIntegerType,
                                            {0, allowance.max},
                                            {0}});
      for (const StepId fault : allowance.faults) wake(draft_.system.steps[fault], used, allowance);
      draft_.system.fault_budgets.push_back(std::move(allowance));
    }
  }

 private:
  struct Claim {
    FaultBudget allowance;
    const Symbol* owner;
    bool from_scenario;
  };

  void wake(Step& fault, VariableId used, const FaultBudget& allowance) {
    Expressions& pool = draft_.pool();
    const ExprId so_far = read(draft_, used);
    fault.kind = Step::Kind::Fault;
    const auto later = std::ranges::find_if(
        fault.guard, [](const Conjunct& conjunct) { return conjunct.origin > Conjunct::Origin::Budget; });
    fault.guard.insert(later, {Conjunct::Origin::Budget,
                               pool.binary(Op::Less, so_far, pool.constant(allowance.max)), allowance.span});
    fault.effects.insert(
        fault.effects.begin() + (fault.process ? 1 : 0),
        {.target = used, .expr = pool.binary(Op::Add, so_far, pool.constant(1)), .span = allowance.span});
  }

  Draft& draft_;
  std::vector<Claim> claims_;
  std::map<std::pair<StepId, bool>, Span> claimed_;  ///< By fault, and by whether the scenario claims it.
};

}  // namespace

void wire(Draft& draft, const std::vector<Placed>& members) {
  Allowances fault_budgets(draft);
  for (std::size_t place = 0; place < members.size(); ++place) {
    const Placed& placed = members[place];
    if (const auto* needs = placed.member->as<syntax::Needs>()) add_needs(draft, *needs, *placed.scope);
    if (const auto* on = placed.member->as<syntax::On>()) add_reaction(draft, *on, *placed.scope);
    if (placed.member->is<syntax::Allow>())
      draft.mistakes.attempt([&] { fault_budgets.claim(placed, place); });
  }
  fault_budgets.grant();
  retime_steps(draft, members);
  for (const Step& step : draft.system.steps) {
    if (step.reactions.size() > 1) check_reactions(draft, step);
  }
}

}  // namespace unwedge::lower
