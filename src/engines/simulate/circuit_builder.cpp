#include "engines/simulate/circuit_builder.h"

#include <algorithm>
#include <utility>

#include "engines/tuning.h"

namespace unwedge::simulate {

CircuitBuilder::CircuitBuilder(const System& system, const Expressions& expressions)
    : system_(system),
      expressions_(expressions),
      variables_(system.variables.size(), kNoCell),
      tests_(system.variables.size()),
      kept_(expressions_.size(), kNoCell),
      demanded_(expressions_.size()) {
  for (const ExprId id : kept_.ids()) {
    if (is_test(expressions_[id]))
      tests_[expressions_[expressions_[id].operands[0]].variable()].push_back(id);
  }
}

CellId CircuitBuilder::variable(VariableId id) {
  if (variables_[id] == kNoCell) {
    variables_[id] = circuit_.cells.add({.value = system_.variables[id].initial[0]});
    if (!tests_[id].empty()) add_tests(id);
  }
  return variables_[id];
}

CellId CircuitBuilder::watched(std::span<const ExprId> conjuncts, WatchId watch) {
  const bool can_fail = std::ranges::any_of(conjuncts, [&](ExprId id) { return expressions_[id].can_fail; });
  const CellId cell = can_fail ? formula(Cell::Kind::Formula, Op::Named, {chain(Op::And, conjuncts)})
                               : tally(Cell::Kind::All, conjuncts);
  circuit_.cells[cell].watch = watch;
  return cell;
}

CellId CircuitBuilder::on_demand(ExprId id) {
  const Expr& expr = expressions_[id];
  if (demanded_[id].cell != kNoCell) return demanded_[id].cell;
  if (expr.operands.empty() || expr.operands.size() > tuning::kMostCostOnDemand || is_test(expr))
    return demanded_[id].cell = kept(id);
  std::vector<CellId> operands;
  std::size_t cost = 1;
  for (const ExprId operand : expr.operands) {
    operands.push_back(on_demand(operand));
    cost += demanded_[operand].cost;
  }
  demanded_[id] = cost > tuning::kMostCostOnDemand
                      ? Demanded{kept(id)}
                      : Demanded{formula(Cell::Kind::Lazy, expr.op, operands), cost};
  return demanded_[id].cell;
}

CellId CircuitBuilder::kept(ExprId id) {
  if (is_test(expressions_[id])) kept(expressions_[id].operands[0]);
  if (kept_[id] == kNoCell) kept_[id] = build(expressions_[id]);
  return kept_[id];
}

CellId CircuitBuilder::build(const Expr& expr) {
  switch (expr.op) {
    case Op::Constant:
      return circuit_.cells.add({.value = expr.value});
    case Op::Variable:
      return variable(expr.variable());
    case Op::And:
      return expr.can_fail ? chain(expr.op, expr.operands) : tally(Cell::Kind::All, expr.operands);
    case Op::Or:
      return expr.can_fail ? chain(expr.op, expr.operands) : tally(Cell::Kind::Any, expr.operands);
    case Op::Count:
      return expr.can_fail ? chain(expr.op, expr.operands) : tally(Cell::Kind::Count, expr.operands);
    case Op::Named:
    case Op::Not:
    case Op::Equal:
    case Op::Less:
    case Op::LessEqual:
    case Op::Add:
    case Op::Subtract:
    case Op::Multiply:
    case Op::Divide:
    case Op::Remainder:
    case Op::IfElse:
    case Op::Select:
      break;
  }
  std::vector<CellId> operands;
  operands.reserve(expr.operands.size());
  for (const ExprId operand : expr.operands) operands.push_back(kept(operand));
  return formula(Cell::Kind::Formula, expr.op, operands);
}

/// Whether it compares a variable with one of its values, and those are few enough to list.
bool CircuitBuilder::is_test(const Expr& expr) const {
  constexpr Range kListed{-256, 256};
  if (expr.op != Op::Equal || expressions_[expr.operands[0]].op != Op::Variable) return false;
  const Variable& tested = system_.variables[expressions_[expr.operands[0]].variable()];
  const auto value = expressions_.constant_value(expr.operands[1]);
  return value && tested.range.contains(*value) &&
         (system_.types[tested.type].kind != Type::Kind::Integer || kListed.contains(tested.range));
}

void CircuitBuilder::add_tests(VariableId id) {
  const Variable& tested = system_.variables[id];
  std::vector<CellId> by_value(tested.range.high - tested.range.low + 1, kNoCell);
  for (const ExprId test : tests_[id]) {
    const Value value = expressions_[expressions_[test].operands[1]].value;
    CellId& cell = by_value[value - tested.range.low];
    if (cell == kNoCell) cell = circuit_.cells.add({.value = tested.initial[0] == value ? 1 : 0});
    kept_[test] = cell;
  }
  circuit_.cells[variables_[id]].operands = list(by_value);
  circuit_.cells[variables_[id]].tally = static_cast<std::int32_t>(tested.range.low);
}

CellId CircuitBuilder::tally(Cell::Kind kind, std::span<const ExprId> operands) {
  std::vector<std::pair<CellId, bool>> inputs;  // With the truth that counts.
  inputs.reserve(operands.size());
  Cell cell{.kind = kind};
  for (const ExprId operand : operands) {
    const bool is_negated = expressions_[operand].op == Op::Not;
    const bool counts_if = is_negated == (kind == Cell::Kind::All);
    const CellId input = kept(is_negated ? expressions_[operand].operands[0] : operand);
    inputs.emplace_back(input, counts_if);
    if ((circuit_.cells[input].value != 0) == counts_if) ++cell.tally;
  }
  cell.value = kind == Cell::Kind::Count ? cell.tally : (cell.tally == 0) == (kind == Cell::Kind::All);
  const CellId id = circuit_.cells.add(cell);
  for (const auto& [input, counts_if] : inputs) links_.emplace_back(input, Link{id, counts_if ? 1 : -1});
  return id;
}

/// Where an operand may fail, order matters and a tally will not do. A balanced tree keeps the order.
CellId CircuitBuilder::chain(Op op, std::span<const ExprId> operands) {
  if (operands.size() == 1) return kept(operands[0]);
  const std::size_t half = operands.size() / 2;
  return formula(Cell::Kind::Formula, op,
                 {chain(op, operands.first(half)), chain(op, operands.subspan(half))});
}

CellId CircuitBuilder::formula(Cell::Kind kind, Op op, const std::vector<CellId>& operands) {
  const CellId id = circuit_.cells.add({.operands = list(operands), .kind = kind, .op = op});
  if (kind == Cell::Kind::Lazy) return id;
  circuit_.cells[id].value =
      apply_formula(op, operands, [&](CellId cell) { return circuit_.cells[cell].value; });
  for (const CellId operand : operands) links_.emplace_back(operand, Link{id});
  return id;
}

std::uint32_t CircuitBuilder::list(const std::vector<CellId>& cells) {
  const auto place = static_cast<std::uint32_t>(circuit_.operands.size());
  circuit_.operands.emplace_back(cells.size());
  circuit_.operands.insert(circuit_.operands.end(), cells.begin(), cells.end());
  return place;
}

Circuit CircuitBuilder::finish() {
  for (const auto& [source, link] : links_) ++circuit_.cells[source].last_link;
  std::uint32_t place = 0;
  for (Cell& cell : circuit_.cells) {
    cell.first_link = place;
    place += std::exchange(cell.last_link, place);
  }
  circuit_.links.resize(links_.size());
  for (const auto& [source, link] : links_) circuit_.links[circuit_.cells[source].last_link++] = link;
  return std::move(circuit_);
}

}  // namespace unwedge::simulate
