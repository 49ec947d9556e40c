#pragma once

// Expressions as a circuit of cells that keep their values, so that a write costs only what it changes.
//
// `all`, `exists` and `count` keep a tally, which an operand moves by one. A test of a variable against a
// constant is set by the variable, so a write touches two tests however many there are. Other cells are
// worked out afresh when an operand changes. A cell may pass through a wrong value on the way, but is looked
// at again whenever an operand changes, so all are right once the queue is empty.

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "engines/simulate/instance_data.h"
#include "system/expression.h"

namespace unwedge::simulate {

using CellId = Id<struct CellTag>;
using WatchId = Id<struct WatchTag>;

/// The value of an expression for which the interpreter throws.
constexpr Value kFailed = std::numeric_limits<Value>::min();
constexpr CellId kNoCell{std::numeric_limits<std::uint32_t>::max()};
constexpr WatchId kUnwatched{std::numeric_limits<std::uint32_t>::max()};

struct Cell {
  enum class Kind : std::uint8_t {
    Input,    ///< A constant, a variable, or a variable's test.
    All,      ///< The tally is of false operands.
    Any,      ///< The tally is of true operands.
    Count,    ///< The same.
    Formula,  ///< `op` of its operands, kept up to date.
    Lazy,     ///< The same, but worked out when it is read. Only effects use these.
  };

  Value value = 0;
  std::int32_t tally = 0;  ///< For a variable with tests, the lowest value.
  std::uint32_t first_link = 0;
  std::uint32_t last_link = 0;
  std::uint32_t operands = 0;  ///< Where its operands or its tests are listed; 0 for nowhere.
  WatchId watch = kUnwatched;
  Kind kind = Kind::Input;
  Op op = Op::Constant;
  bool is_queued = false;
};

struct Link {
  CellId reader;
  std::int32_t weight = 0;  ///< What a rise of one adds to the reader's tally.
};

/// A circuit in the system's first initial state. circuit_builder.h makes it.
struct Circuit {
  Table<CellId, Cell> cells;
  std::vector<Link> links;
  /// Lists, each after its length. A variable's has a test, or kNoCell, for each value.
  std::vector<CellId> operands = {CellId(0)};

  std::span<const CellId> operands_of(const Cell& cell) const {
    return {operands.data() + cell.operands + 1, operands[cell.operands].index};
  }
};

/// What the interpreter makes of the operator, or kFailed. `read` gives an operand's value.
template <class Read>
Value apply_formula(Op op, std::span<const CellId> operands, Read read) {
  const Value first = read(operands[0]);
  if (first == kFailed || op == Op::Named) return first;
  if (op == Op::Not) return 1 - first;
  if (op == Op::IfElse) return read(operands[first != 0 ? 1 : 2]);
  if (op == Op::Select)
    return first < 0 || first + 1 >= std::ssize(operands) ? kFailed : read(operands[first + 1]);
  Value result = first;
  for (const CellId operand : operands.subspan(1)) {
    if ((op == Op::And && result == 0) || (op == Op::Or && result != 0)) break;
    const Value next = read(operand);
    if (next == kFailed) return kFailed;
    if (op == Op::And || op == Op::Or) {
      result = next;
    } else {
      result = op == Op::Count ? result + next : apply_binary(op, result, next).value_or(kFailed);
    }
  }
  return result;
}

class CircuitEvaluator {
 public:
  explicit CircuitEvaluator(const Circuit& circuit) : circuit_(circuit), cells_(circuit.cells) {}

  void reset();
  void set(CellId variable, Value value);
  /// Brings every cell up to date.
  void settle();

  /// Of a variable at any time, and of any cell but a lazy one once the circuit has settled.
  Value value(CellId cell) const { return cells_[cell].value; }
  /// Of any cell, at any time.
  Value read(CellId cell) { return cells_[cell].kind == Cell::Kind::Input ? value(cell) : work_out(cell); }

  [[gnu::always_inline]] void prefetch(const InstanceData& instance) const {
    instance.cells.prefetch(cells_);
    instance.links.prefetch(circuit_.links);
    instance.operands.prefetch(circuit_.operands);
  }

  /// The watched cells that have changed, perhaps back again, since the caller last emptied this.
  std::vector<WatchId>& noticed() { return noticed_; }

 private:
  Value work_out(CellId cell);
  void change(Cell& cell, Value value);

  const Circuit& circuit_;
  Table<CellId, Cell> cells_;
  std::vector<CellId> queue_;
  std::vector<WatchId> noticed_;
};

}  // namespace unwedge::simulate
