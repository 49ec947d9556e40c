#include "system/folding.h"

#include <algorithm>

namespace unwedge {
namespace {

class Folder {
 public:
  Folder(System& system, const PossibleValues& possible)
      : system_(system), expressions_(system.expressions), possible_(possible) {
    for (std::size_t index = 0, count = expressions_.size(); index < count; ++index)
      images_.add(fold(ExprId(index)));
  }

  Folded run() {
    Folded folded;
    for (Step& step : system_.steps) {
      if (step.is_explored() && !fold(step)) {
        step.kind = Step::Kind::DormantFault;
        ++folded.dead_steps;
      }
    }
    for (Property& property : system_.properties) property.condition = images_[property.condition];
    for (const VariableId id : system_.variables.ids()) {
      Variable& variable = system_.variables[id];
      if (!possible_[id].is_single() || variable.range.low == variable.range.high) continue;
      variable.range = possible_[id].bounds;
      variable.initial = {variable.range.low};
      ++folded.constants;
    }
    return folded;
  }

 private:
  ExprId fold(ExprId id) {
    const Expr expr = expressions_[id];
    if (!expr.can_fail && possible_[id].is_single()) return expressions_.constant(possible_[id].bounds.low);
    std::vector<ExprId> operands;
    bool may_have_failed = false;
    for (const ExprId operand : expr.operands) {
      // A constant that decides `&&` or `||` would take the failures before it along.
      const bool stays = may_have_failed && expressions_.constant_value(images_[operand]) &&
                         (expr.op == Op::And || expr.op == Op::Or);
      operands.push_back(stays ? operand : images_[operand]);
      may_have_failed = may_have_failed || expressions_[operands.back()].can_fail;
    }
    if (operands == expr.operands) return id;
    return expr.op == Op::Named ? expressions_.named(expr.definition(), operands[0])
                                : expressions_.apply(expr.op, operands);
  }

  /// False if the step can neither be taken nor fail.
  bool fold(Step& step) {
    bool may_have_failed = false;
    for (Conjunct& conjunct : step.guard) {
      conjunct.condition = images_[conjunct.condition];
      if (!may_have_failed && expressions_.constant_value(conjunct.condition) == 0) return false;
      may_have_failed = may_have_failed || expressions_[conjunct.condition].can_fail;
    }
    step.effects = fold(step.effects);
    for (std::vector<Effect>& reaction : step.reactions) reaction = fold(reaction);
    std::erase_if(step.reactions, [](const std::vector<Effect>& reaction) { return reaction.empty(); });
    for (Wakeup& wakeup : step.wakeups) wakeup.watched = images_[wakeup.watched];
    std::erase_if(step.wakeups, [&](const Wakeup& wakeup) {
      return expressions_.constant_value(wakeup.watched) ||
             (possible_[wakeup.queued].is_single() && !expressions_[wakeup.watched].can_fail);
    });
    return true;
  }

  std::vector<Effect> fold(const std::vector<Effect>& effects) {
    std::vector<Effect> kept;
    for (const Effect& effect : effects) {
      Effect folded{effect.target, images_[effect.expr], fold(effect.if_true), fold(effect.if_false),
                    effect.span};
      const std::optional<Value> value = expressions_.constant_value(folded.expr);
      if (effect.target) {
        if (!value || possible_[*effect.target] != ValueSet::only(*value)) kept.push_back(std::move(folded));
      } else if (value) {
        std::ranges::move(*value != 0 ? folded.if_true : folded.if_false, std::back_inserter(kept));
      } else if (!folded.if_true.empty() || !folded.if_false.empty() || expressions_[folded.expr].can_fail) {
        kept.push_back(std::move(folded));
      }
    }
    return kept;
  }

  System& system_;
  Expressions& expressions_;
  const PossibleValues& possible_;
  Table<ExprId, ExprId> images_;
};

}  // namespace

Folded fold_constants(System& system, const PossibleValues& possible) {
  return Folder(system, possible).run();
}

}  // namespace unwedge
