#include "engines/explicit/reduce/influence.h"

#include <algorithm>

namespace unwedge {

bool may_be_enabled_together(const Footprint& a, const Footprint& b) {
  return std::ranges::none_of(a.allowed, [&](const auto& entry) {
    const auto other = b.allowed.find(entry.first);
    return other != b.allowed.end() && (entry.second & other->second) == 0;
  });
}

Influence::Influence(const System& system) : system_(system), scratch_(system.variables.size()) {
  constexpr Value kMostValues = 64;
  for (ExprId id(0); id.index < system.expressions.size(); ++id.index) {
    const Expr& expr = system.expressions[id];
    std::optional<VariableId> variable;
    if (expr.op == Op::Variable && expr.range.high - expr.range.low < kMostValues) variable = expr.variable();
    const bool is_alone = std::ranges::all_of(expr.operands, [&](ExprId operand) {
      if (system.expressions.constant_value(operand)) return true;
      if (!variable) variable = small_variable_[operand];
      return variable && variable == small_variable_[operand];
    });
    small_variable_.add(is_alone && !expr.can_fail ? variable : std::nullopt);
  }
}

const std::vector<Value>& Influence::table(ExprId id) {
  const auto [entry, is_new] = tables_.try_emplace(id);
  const VariableId variable = *small_variable_[id];
  const Range range = system_.variables[variable].range;
  for (Value value = range.low; is_new && value <= range.high; ++value) {
    scratch_[variable] = value;
    entry->second.push_back(evaluate(system_.expressions, id, scratch_));
  }
  return entry->second;
}

Footprint Influence::footprint(const Step& step, std::span<const ExprId> atoms) {
  Footprint footprint{
      .effect_reads = reads_of(
          system_, Step{.effects = step.effects, .reactions = step.reactions, .wakeups = step.wakeups})};
  for (const ExprId atom : atoms) {
    // Past this point the step can fail, whatever the later atoms say.
    if (system_.expressions[atom].can_fail) break;
    if (!small_variable_[atom]) continue;
    std::uint64_t& allowed =
        footprint.allowed.try_emplace(*small_variable_[atom], ~std::uint64_t{0}).first->second;
    std::uint64_t satisfying = 0;
    for (std::size_t at = 0; at < table(atom).size(); ++at)
      satisfying |= std::uint64_t{table(atom)[at] != 0} << at;
    allowed &= satisfying;
  }
  const auto add_write = [&](VariableId variable, std::optional<Value> constant) {
    auto& written = footprint.writes.try_emplace(variable, std::set<Value>()).first->second;
    if (written && constant) written->insert(*constant);
    if (!constant) written.reset();
  };
  for_each_effect(step, [&](const Effect& effect) {
    if (effect.target) add_write(*effect.target, system_.expressions.constant_value(effect.expr));
  });
  for (const Wakeup& wakeup : step.wakeups) add_write(wakeup.queued, 1);
  return footprint;
}

Direction Influence::direction_by_table(ExprId id, const Footprint& step) {
  const VariableId variable = *small_variable_[id];
  const auto written = step.writes.find(variable);
  if (written == step.writes.end()) return {};
  const auto restricted = step.allowed.find(variable);
  const std::uint64_t allowed = restricted == step.allowed.end() ? ~std::uint64_t{0} : restricted->second;
  const std::vector<Value>& values = table(id);
  Direction direction;
  for (std::size_t to = 0; to < values.size(); ++to) {
    if (written->second && !written->second->contains(system_.variables[variable].range.low + Value(to)))
      continue;
    for (std::size_t from = 0; from < values.size(); ++from) {
      if (((allowed >> from) & 1) == 0) continue;
      direction.may_rise = direction.may_rise || values[to] > values[from];
      direction.may_fall = direction.may_fall || values[to] < values[from];
    }
  }
  return direction;
}

Direction Influence::direction(ExprId id, const Footprint& step, Memo& memo) {
  if (small_variable_[id]) return direction_by_table(id, step);
  const Expr& expr = system_.expressions[id];
  if (expr.op == Op::Variable) {
    const bool written = step.writes.contains(expr.variable());
    return {written, written};
  }
  if (const auto known = memo.find(id); known != memo.end()) return known->second;

  Direction total;
  for (std::size_t at = 0; at < expr.operands.size(); ++at) {
    auto [rises, falls] = direction(expr.operands[at], step, memo);
    const bool compares = expr.op == Op::Less || expr.op == Op::LessEqual;
    const bool chooses = expr.op == Op::IfElse || expr.op == Op::Select;
    const bool goes_against =
        expr.op == Op::Not || (compares && at == 0) || (expr.op == Op::Subtract && at == 1);
    const bool goes_with = compares || (chooses && at > 0) || expr.op == Op::Named || expr.op == Op::And ||
                           expr.op == Op::Or || expr.op == Op::Count || expr.op == Op::Add ||
                           expr.op == Op::Subtract;
    if (goes_against) {
      std::swap(rises, falls);
    } else if (!goes_with) {
      rises = falls = rises || falls;
    }
    total = {total.may_rise || rises, total.may_fall || falls};
  }
  return memo[id] = total;
}

}  // namespace unwedge
