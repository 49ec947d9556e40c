#include "explain/unmet_conditions.h"

#include <algorithm>
#include <array>

#include "explain/tuning.h"

namespace unwedge {
namespace {

int total(const std::vector<UnmetCondition>& unmet_conditions) {
  int sum = 0;
  for (const UnmetCondition& need : unmet_conditions) sum += need.price;
  return sum;
}

}  // namespace

UnmetConditions::UnmetConditions(const System& system, WriteIndex& writes, EndStates& end)
    : system_(system),
      writes_(writes),
      expressions_(writes.expressions()),
      end_(end),
      ranking_(system, writes, end) {}

const std::vector<UnmetCondition>& UnmetConditions::of(ExprId condition) {
  return split(condition, nullptr, plain_);
}

std::vector<UnmetCondition> UnmetConditions::of(ExprId condition, const Pricing& surcharge) {
  Memo memo;
  return split(condition, surcharge, memo);
}

int UnmetConditions::forecast(ExprId condition) {
  constexpr std::array kPrices = {price::kOpen, price::kCircular, price::kLost, price::kDormant};
  return kPrices[static_cast<std::size_t>(ranking_.of(condition))];
}

bool UnmetConditions::raise(ExprId condition, int price) {
  if (std::max(forecast(condition), least_prices_[condition]) >= price) return false;
  least_prices_[condition] = price;
  plain_.clear();
  return true;
}

std::optional<ExprId> UnmetConditions::source_of(VariableId variable) {
  // A controller's cache is also filled when it starts, and emptied when it stops.
  const std::vector<StepId>& writers = writes_.writers(variable);
  const auto sync =
      std::ranges::find(writers, StepRole::Sync, [&](StepId id) { return system_.steps[id].role; });
  if (sync == writers.end() ||
      (writers.size() > 1 && system_.variables[variable].role != Variable::Role::Cached))
    return std::nullopt;
  return writes_.outcome(*sync).at(variable);
}

/// A cache that is up to date waits for nothing, so whoever reads it waits for its source.
ExprId UnmetConditions::past_caches(ExprId id) {
  SymbolicValues sources;
  for (const VariableId variable : expressions_.variables_in({id})) {
    const auto source = source_of(variable);
    if (source && !end_.ever(expressions_.binary(Op::Equal, writes_.read(variable), *source), false) &&
        !std::ranges::binary_search(expressions_.variables_in({*source}), variable)) {
      sources[variable] = *source;
    }
  }
  return Substitution(expressions_, sources)(id);
}

/// The expression with each `def`, and each index that never changes, at its top looked through.
ExprId UnmetConditions::settled(ExprId id) {
  const Expr expr = expressions_[id];
  if (expr.op == Op::Named) return settled(expr.operands[0]);
  if (expr.op != Op::Select || end_.values(expr.operands[0]).size() != 1) return id;
  const Value index = *end_.values(expr.operands[0]).begin() + 1;
  if (index < 1 || index >= std::ssize(expr.operands) || expressions_.constant_value(expr.operands[index]))
    return id;
  return settled(expr.operands[index]);
}

void UnmetConditions::collect_counted(ExprId id, bool more, std::vector<ExprId>& parts) {
  const Expr expr = expressions_[settled(id)];
  if (expr.op == Op::Count) {
    for (const ExprId operand : expr.operands) parts.push_back(with_truth(operand, more));
  } else if ((expr.op == Op::Add || expr.op == Op::Subtract) && expr.depth <= explain_limits::kDeepestSum) {
    collect_counted(expr.operands[0], more, parts);
    collect_counted(expr.operands[1], more == (expr.op == Op::Add), parts);
  }
}

/// The changes to counted things that would bring a comparison nearer to the wanted truth.
std::vector<ExprId> UnmetConditions::counted_parts(const Expr& comparison, bool wanted) {
  const ExprId left = comparison.operands[0];
  const ExprId right = comparison.operands[1];
  std::vector<ExprId> parts;
  for (const bool more : {true, false}) {
    const bool helps = comparison.op != Op::Equal
                           ? more != wanted
                           : !wanted || more == end_.ever(expressions_.binary(Op::Less, left, right));
    if (!helps) continue;
    collect_counted(left, more, parts);
    collect_counted(right, !more, parts);
  }
  return parts;
}

UnmetConditions::Parts UnmetConditions::parts_of(ExprId core, bool wanted) {
  const Expr expr = expressions_[core];
  const auto either = [&](ExprId test, ExprId if_true, ExprId if_false) {
    return Parts{{expressions_.all({test, with_truth(if_true, wanted)}),
                  expressions_.all({expressions_.negation(test), with_truth(if_false, wanted)})}};
  };
  if (expr.op == Op::IfElse) return either(expr.operands[0], expr.operands[1], expr.operands[2]);
  if (expr.op == Op::And || expr.op == Op::Or) {
    if (expressions_.variables_in({core}).size() == 1) return {};
    Parts parts{expr.operands, (expr.op == Op::And) == wanted};
    for (ExprId& part : parts.conditions) part = with_truth(part, wanted);
    return parts;
  }
  if (expr.op != Op::Equal && expr.op != Op::Less && expr.op != Op::LessEqual) return {};
  for (const std::size_t side : {0, 1}) {
    const auto with = [&](ExprId value) {
      return expressions_.binary(expr.op, side == 0 ? value : expr.operands[0],
                                 side == 1 ? value : expr.operands[1]);
    };
    const ExprId plain = settled(expr.operands[side]);
    const Expr operand = expressions_[plain];
    if (operand.op == Op::IfElse)
      return either(operand.operands[0], with(operand.operands[1]), with(operand.operands[2]));
    if (operand.op == Op::Variable && plain != expr.operands[side])
      return {{with_truth(with(plain), wanted)}};
  }
  return {counted_parts(expr, wanted)};
}

std::vector<UnmetCondition> UnmetConditions::combine(Parts parts, const Pricing& surcharge, Memo& memo) {
  std::erase_if(parts.conditions,
                [&](ExprId part) { return expressions_.constant_value(part) || end_.ever(part); });
  std::vector<UnmetCondition> unmet_conditions;
  if (parts.needs_all) {
    std::set<ExprId> listed;
    for (const ExprId part : parts.conditions) {
      for (const UnmetCondition& need : split(part, surcharge, memo)) {
        if (listed.insert(need.condition).second) unmet_conditions.push_back(need);
      }
    }
    return unmet_conditions;
  }
  if (surcharge && parts.conditions.size() > explain_limits::kMostAlternatives) {
    std::ranges::stable_sort(parts.conditions, {}, [&](ExprId part) { return total(of(part)); });
    parts.conditions.resize(explain_limits::kMostAlternatives);
  }
  for (const ExprId part : parts.conditions) {
    const std::vector<UnmetCondition>& alternative = split(part, surcharge, memo);
    if (unmet_conditions.empty() || total(alternative) < total(unmet_conditions))
      unmet_conditions = alternative;
  }
  return unmet_conditions;
}

const std::vector<UnmetCondition>& UnmetConditions::split(ExprId condition, const Pricing& surcharge,
                                                          Memo& memo) {
  if (const auto known = memo.find(condition); known != memo.end()) return known->second;
  bool wanted = true;
  std::optional<DefinitionId> definition;
  bool definition_wanted = true;
  ExprId core = condition;
  while (expressions_[core].op == Op::Not || settled(core) != core) {
    const Expr expr = expressions_[core];
    if (expr.op == Op::Not) wanted = !wanted;
    if (expr.op == Op::Named && !definition)
      std::tie(definition, definition_wanted) = std::pair(expr.definition(), wanted);
    core = expr.op == Op::Select ? settled(core) : expr.operands[0];
  }
  const ExprId plain = with_truth(core, wanted);
  std::vector<UnmetCondition> unmet_conditions = combine(parts_of(core, wanted), surcharge, memo);
  if (const ExprId fresh = unmet_conditions.empty() ? past_caches(plain) : plain; fresh != plain)
    unmet_conditions = combine({{fresh}}, surcharge, memo);
  if (unmet_conditions.empty()) {
    const int price = std::max(forecast(plain), least_prices_[plain]) + (surcharge ? surcharge(plain) : 0);
    unmet_conditions = {{.condition = plain, .price = price, .is_hopeless = forecast(plain) >= price::kLost}};
  }
  for (UnmetCondition& need : unmet_conditions) {
    if (definition)
      std::tie(need.definition, need.definition_wanted) = std::pair(definition, definition_wanted);
  }
  return memo[condition] = std::move(unmet_conditions);
}

}  // namespace unwedge
