#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "engines/simulate/circuit_evaluator.h"
#include "system/system.h"

namespace unwedge::simulate {

/// Makes cells as they are asked for, so that those of one instance lie together in memory.
class CircuitBuilder {
 public:
  /// The ids that it is given are those of `expressions`, which has no `def`.
  CircuitBuilder(const System& system, const Expressions& expressions);

  CellId variable(VariableId id);
  /// A cell of its own for the conjunction, taken in order, whose changes the evaluator reports as `watch`.
  CellId watched(std::span<const ExprId> conjuncts, WatchId watch);
  /// A cell for CircuitEvaluator::read. It costs nothing between reads, unless the expression is large.
  CellId on_demand(ExprId id);

  /// So far without its links.
  const Circuit& circuit() const { return circuit_; }
  Circuit finish();

 private:
  struct Demanded {
    CellId cell = kNoCell;
    std::size_t cost = 1;  ///< How many cells a read visits.
  };

  CellId kept(ExprId id);
  CellId build(const Expr& expr);
  bool is_test(const Expr& expr) const;
  void add_tests(VariableId id);
  CellId tally(Cell::Kind kind, std::span<const ExprId> operands);
  CellId chain(Op op, std::span<const ExprId> operands);
  CellId formula(Cell::Kind kind, Op op, const std::vector<CellId>& operands);
  std::uint32_t list(const std::vector<CellId>& cells);

  const System& system_;
  const Expressions& expressions_;
  Circuit circuit_;
  Table<VariableId, CellId> variables_;
  Table<VariableId, std::vector<ExprId>> tests_;
  Table<ExprId, CellId> kept_;
  Table<ExprId, Demanded> demanded_;
  std::vector<std::pair<CellId, Link>> links_;
};

}  // namespace unwedge::simulate
