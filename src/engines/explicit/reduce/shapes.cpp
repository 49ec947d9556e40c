#include "engines/explicit/reduce/shapes.h"

#include <algorithm>

namespace unwedge {
namespace {

// The first part of a shape is an Op, or one of these.
constexpr Shape kEffects = -1;
constexpr Shape kAssignment = -2;
constexpr Shape kBranch = -3;
constexpr Shape kWakeup = -4;
constexpr Shape kStep = -5;
constexpr Shape kAtLevel = -6;

void sort_from(std::vector<Shape>& parts, std::size_t first) {
  std::sort(parts.begin() + std::ptrdiff_t(first), parts.end());
}

}  // namespace

std::size_t Shapes::PartsHash::operator()(const std::vector<Shape>& parts) const noexcept {
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(parts.data()), parts.size() * sizeof(Shape)});
}

Shape Shapes::intern(std::vector<Shape> parts) {
  return interned_.try_emplace(std::move(parts), interned_.size()).first->second;
}

const std::vector<Shape>& Shapes::levels(const std::vector<Effect>& effects) {
  const auto [entry, is_new] = levels_.try_emplace(&effects);
  if (!is_new) return entry->second;
  // Uses of a variable commute if all are reads, or all write the same constant.
  enum class Use { Read, Write, WriteConstant };
  using Access = std::pair<Use, Value>;
  std::map<VariableId, std::map<Access, Shape>> highest;
  for (const Effect& effect : effects) {
    const Step alone{.effects = {effect}};
    std::vector<std::pair<VariableId, Access>> accesses;
    for (const VariableId variable : reads_of(system_, alone)) accesses.push_back({variable, {Use::Read, 0}});
    for_each_effect(alone, [&](const Effect& inner) {
      const auto constant = system_.expressions.constant_value(inner.expr);
      if (inner.target)
        accesses.push_back(
            {*inner.target, {constant ? Use::WriteConstant : Use::Write, constant.value_or(0)}});
    });
    Shape level = 0;
    for (const auto& [variable, access] : accesses) {
      for (const auto& [earlier, at] : highest[variable]) {
        if (earlier != access || access.first == Use::Write) level = std::max(level, at + 1);
      }
    }
    for (const auto& [variable, access] : accesses)
      highest[variable][access] = std::max(highest[variable][access], level);
    entry->second.push_back(level);
  }
  return entry->second;
}

Shapes::Renamed::ValueMap Shapes::Renamed::map_of(VariableId variable) const {
  const auto found = renaming_.values.find(variable);
  return found == renaming_.values.end() ? nullptr : &found->second;
}

/// How renaming changes the expression's value, going by the pointers that it may yield.
Shapes::Renamed::ValueMap Shapes::Renamed::natural_map(ExprId id) {
  const Expr& expr = expressions_[id];
  if (renaming_.values.empty()) return nullptr;
  if (expr.op == Op::Variable) return map_of(expr.variable());
  if (expr.op != Op::Named && expr.op != Op::IfElse && expr.op != Op::Select) return nullptr;
  if (const auto known = natural_maps_.find(id); known != natural_maps_.end()) return known->second;
  ValueMap map = nullptr;
  for (std::size_t at = expr.op == Op::Named ? 0 : 1; at < expr.operands.size() && map == nullptr; ++at) {
    map = natural_map(expr.operands[at]);
  }
  return natural_maps_[id] = map;
}

Shape Shapes::Renamed::renamed(VariableId variable) const {
  const auto found = renaming_.variables.find(variable);
  return (found == renaming_.variables.end() ? variable : found->second).index;
}

/// The shape of an expression which, in the renamed state, has the value that `map` makes of this one's.
Shape Shapes::Renamed::of(ExprId id, ValueMap map) {
  if (const auto known = known_.find({id, map}); known != known_.end()) return known->second;
  const Shape shape = compute(expressions_[id], map);
  return known_[{id, map}] = shape;
}

Shape Shapes::Renamed::compute(const Expr& expr, ValueMap map) {
  const auto mapped = [](ValueMap by, Value value) {
    return by != nullptr && value >= 0 && value < std::ssize(*by) ? (*by)[value] : value;
  };
  const auto& operands = expr.operands;
  std::vector<Shape> parts{static_cast<Shape>(expr.op)};
  switch (expr.op) {
    case Op::Constant:
      return shapes_.intern({parts[0], mapped(map, expr.value)});
    case Op::Variable: {
      const ValueMap own = map_of(expr.variable());
      if (own != map && (own == nullptr || map == nullptr || *own != *map)) consistent_ = false;
      return shapes_.intern({parts[0], renamed(expr.variable())});
    }
    case Op::Named:
      return of(operands[0], map);
    case Op::IfElse:
      return shapes_.intern({parts[0], of(operands[0], nullptr), of(operands[1], map), of(operands[2], map)});
    case Op::Select: {
      const ValueMap index_map = natural_map(operands[0]);
      parts.resize(operands.size() + 1, of(operands[0], index_map));
      for (Value choice = 0; choice + 1 < std::ssize(operands); ++choice) {
        const Value place = mapped(index_map, choice);
        if (place + 1 >= std::ssize(operands)) consistent_ = false;
        if (consistent_) parts[place + 2] = of(operands[choice + 1], map);
      }
      return shapes_.intern(std::move(parts));
    }
    case Op::Not:
    case Op::And:
    case Op::Or:
    case Op::Count:
    case Op::Equal:
    case Op::Less:
    case Op::LessEqual:
    case Op::Add:
    case Op::Subtract:
    case Op::Multiply:
    case Op::Divide:
    case Op::Remainder:
      break;
  }
  if (map != nullptr) consistent_ = false;
  if (expr.op == Op::And || expr.op == Op::Or) return of_junction(expr.op, operands);
  ValueMap operand_map = nullptr;
  for (const ExprId operand : operands) {
    if (expr.op == Op::Equal && operand_map == nullptr) operand_map = natural_map(operand);
  }
  for (const ExprId operand : operands) parts.push_back(of(operand, operand_map));
  if (expr.op == Op::Equal || expr.op == Op::Count || expr.op == Op::Add || expr.op == Op::Multiply)
    sort_from(parts, 1);
  return shapes_.intern(std::move(parts));
}

/// An operand that can fail keeps its place, since the ones before it decide whether it is evaluated.
Shape Shapes::Renamed::of_junction(Op op, const std::vector<ExprId>& operands) {
  std::vector<Shape> parts{static_cast<Shape>(op)};
  std::size_t run = 1;
  for (const ExprId operand : operands) {
    const bool is_safe = shapes_.safety_.is_safe(operand);
    if (!is_safe) sort_from(parts, run);
    parts.push_back(of(operand, nullptr));
    if (!is_safe) run = parts.size();
  }
  sort_from(parts, run);
  return shapes_.intern(std::move(parts));
}

Shape Shapes::Renamed::of(const std::vector<Effect>& effects) {
  std::vector<Shape> parts{kEffects};
  for (std::size_t at = 0; at < effects.size(); ++at) {
    const Effect& effect = effects[at];
    const Shape shape =
        effect.target
            ? shapes_.intern({kAssignment, renamed(*effect.target), of(effect.expr, map_of(*effect.target))})
            : shapes_.intern({kBranch, of(effect.expr, nullptr), of(effect.if_true), of(effect.if_false)});
    parts.push_back(shapes_.intern({kAtLevel, effects.size() > 1 ? shapes_.levels(effects)[at] : 0, shape}));
  }
  sort_from(parts, 1);
  return shapes_.intern(std::move(parts));
}

Shape Shapes::Renamed::of(const Step& step) {
  std::vector<ExprId> guard;
  guard.reserve(step.guard.size());
  for (const Conjunct& conjunct : step.guard) guard.push_back(conjunct.condition);
  std::vector<Shape> parts{kStep, static_cast<Shape>(step.kind), static_cast<Shape>(step.is_transient),
                           of_junction(Op::And, guard), of(step.effects)};
  const std::size_t unordered = parts.size();
  for (const auto& reaction : step.reactions) parts.push_back(of(reaction));
  for (const Wakeup& wakeup : step.wakeups) {
    parts.push_back(
        shapes_.intern({kWakeup, renamed(wakeup.queued), of(wakeup.watched, natural_map(wakeup.watched))}));
  }
  sort_from(parts, unordered);
  return shapes_.intern(std::move(parts));
}

}  // namespace unwedge
