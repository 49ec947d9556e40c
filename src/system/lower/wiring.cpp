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
void attempt_for(Draft& draft, const syntax::Expr& path, const Scope& scope, std::vector<StepTarget>& steps,
                 const std::function<void()>& work) {
  draft.errors.attempt([&] { steps = steps_at(draft, path, scope); });
  if (steps.empty()) {
    draft.errors.attempt_dead(work);
  } else {
    draft.errors.attempt(work);
  }
}

void add_needs(Draft& draft, const syntax::Needs& needs, const Scope& scope) {
  std::vector<StepTarget> steps;
  std::vector<Conjunct> conjuncts;
  attempt_for(draft, needs.path, scope, steps,
              [&] { add_conjuncts(draft, needs.condition, scope, Conjunct::Origin::Needs, conjuncts); });
  for (const StepTarget& reached : steps) {
    draft.errors.charge(needs.path.span, conjuncts.size());
    for (Conjunct conjunct : conjuncts) {
      conjunct.condition = draft.pool().any({draft.pool().negation(reached.condition), conjunct.condition});
      conjunct.required_by = scope.block->instance->id;
      draft.system.steps[reached.step].guard.push_back(conjunct);
      // A step that is held back makes no attempt that could be refused.
      if (const auto refusals = draft.refusals.find(reached.step); refusals != draft.refusals.end()) {
        for (const StepId refusal : refusals->second) draft.system.steps[refusal].guard.push_back(conjunct);
      }
    }
  }
}

void add_reaction(Draft& draft, const syntax::On& on, const Scope& scope) {
  std::vector<StepTarget> steps;
  std::vector<Effect> effects;
  attempt_for(draft, on.path, scope, steps,
              [&] { add_unrefused_effects(draft, on.effects, scope, effects); });
  if (effects.empty()) return;
  std::vector<const Effect*> assignments;
  const std::size_t size = gather_assignments(effects, assignments);
  for (const StepTarget& reached : steps) {
    draft.errors.charge(on.path.span, 2 * size);
    auto& reactions = draft.system.steps[reached.step].reactions;
    if (draft.pool().constant_value(reached.condition) == 1) {
      reactions.push_back(effects);
    } else {
      reactions.push_back({Effect{std::nullopt, reached.condition, effects, {}, on.path.span}});
    }
  }
}

/// The blocks of one step have no order, so they must not disagree about a variable.
void check_blocks(Draft& draft, const Step& step) {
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
      draft.errors.report(effect->span, "conflicting-writes",
                          fmt::format("two 'on' blocks of {} assign {}, and not the same constant", step.name,
                                      draft.system.variables[*effect->target].name),
                          "the other is at " + place_text(draft, writes.first->span));
    }
  }
}

/// Decides which `allow` each fault falls under, then gives each `allow` its budget.
class FaultBudgets {
 public:
  explicit FaultBudgets(Draft& draft) : draft_(draft) {}

  void claim(const ScopedMember& scoped, std::size_t place) {
    const auto& allow = *scoped.member->as<syntax::Allow>();
    const Value max = allow.max ? constant_integer(draft_, *allow.max, *scoped.scope, "'max'") : 1;
    if (max < 0 || max > limits::kVariableBound) {
      draft_.errors.fail(allow.max->span, "out-of-range", "'max' must lie within 0..2^31");
    }
    const std::vector<StepTarget> steps = steps_at(draft_, allow.path, *scoped.scope);
    Block& block = *scoped.scope->block;
    Claim claim{
        {declared_as(labelled(block.path.member(path_text(draft_, allow.path)), scoped.labels),
                     describe(draft_, scoped.member->description, *scoped.scope), allow.path.span, block.id),
         max},
        &draft_.symbols.emplace_back(Symbol{.block = &block, .place = place}),
        scoped.from_scenario};
    for (const StepTarget& reached : steps) {
      if (draft_.system.steps[reached.step].kind != Step::Kind::DormantFault) continue;
      claim.budget.faults.push_back(reached.step);
      const auto [other, is_first] =
          claimed_.emplace(std::pair(reached.step, scoped.from_scenario), allow.path.span);
      if (is_first) continue;
      draft_.errors.fail(allow.path.span, "overlapping-allow",
                         fmt::format("{} is allowed twice", draft_.system.steps[reached.step].name),
                         "the other 'allow' is at " + place_text(draft_, other->second));
    }
    if (!steps.empty() && claim.budget.faults.empty()) {
      draft_.errors.fail(allow.path.span, "not-a-fault",
                         fmt::format("'{}' is not a fault", path_text(draft_, allow.path)),
                         "only what is declared with 'fault' needs an 'allow'");
    }
    claims_.push_back(std::move(claim));
  }

  void grant() {
    for (Claim& claim : claims_) {
      FaultBudget& budget = claim.budget;
      if (!claim.from_scenario) {
        std::erase_if(budget.faults, [&](StepId fault) { return claimed_.contains({fault, true}); });
      }
      if (budget.faults.empty() || budget.max == 0) continue;
      const VariableId used = add_variable(draft_, *claim.owner,
                                           {{budget.name + ".used", "", budget.span},
                                            Variable::Role::Budget,
                                            kIntegerType,
                                            {0, budget.max},
                                            {0}});
      for (const StepId fault : budget.faults) wake(draft_.system.steps[fault], used, budget);
      draft_.system.fault_budgets.push_back(std::move(budget));
    }
  }

 private:
  struct Claim {
    FaultBudget budget;
    const Symbol* owner;
    bool from_scenario;
  };

  void wake(Step& fault, VariableId used, const FaultBudget& budget) {
    Expressions& pool = draft_.pool();
    const ExprId so_far = read(draft_, used);
    fault.kind = Step::Kind::Fault;
    const auto later = std::ranges::find_if(
        fault.guard, [](const Conjunct& conjunct) { return conjunct.origin > Conjunct::Origin::Budget; });
    fault.guard.insert(later, {Conjunct::Origin::Budget,
                               pool.binary(Op::Less, so_far, pool.constant(budget.max)), budget.span});
    fault.effects.insert(
        fault.effects.begin() + (fault.process ? 1 : 0),
        {.target = used, .expr = pool.binary(Op::Add, so_far, pool.constant(1)), .span = budget.span});
  }

  Draft& draft_;
  std::vector<Claim> claims_;
  std::map<std::pair<StepId, bool>, Span> claimed_;  ///< By fault, and by whether the scenario claims it.
};

}  // namespace

void wire(Draft& draft, const std::vector<ScopedMember>& members) {
  FaultBudgets fault_budgets(draft);
  for (std::size_t place = 0; place < members.size(); ++place) {
    const ScopedMember& scoped = members[place];
    if (const auto* needs = scoped.member->as<syntax::Needs>()) add_needs(draft, *needs, *scoped.scope);
    if (const auto* on = scoped.member->as<syntax::On>()) add_reaction(draft, *on, *scoped.scope);
    if (scoped.member->is<syntax::Allow>()) draft.errors.attempt([&] { fault_budgets.claim(scoped, place); });
  }
  fault_budgets.grant();
  retime_steps(draft, members);
}

void check_reactions(Draft& draft) {
  for (const Step& step : draft.system.steps) {
    if (step.reactions.size() > 1) check_blocks(draft, step);
  }
}

}  // namespace unwedge::lower
