#include "engines/simulate/circuit_evaluator.h"

namespace unwedge::simulate {
namespace {

inline Value tallied_value(const Cell& cell) {
  if (cell.kind == Cell::Kind::Count) return cell.tally;
  return (cell.tally == 0) == (cell.kind == Cell::Kind::All) ? 1 : 0;
}

}  // namespace

void CircuitEvaluator::reset() {
  cells_ = circuit_.cells;
  queue_.clear();
  noticed_.clear();
}

inline void CircuitEvaluator::change(Cell& cell, Value value) {
  // Only Booleans have links with a weight, so it does not matter that other differences wrap.
  const auto rise =
      static_cast<std::int32_t>(static_cast<std::uint32_t>(value) - static_cast<std::uint32_t>(cell.value));
  cell.value = value;
  if (cell.watch != kUnwatched) noticed_.push_back(cell.watch);
  for (const Link link :
       std::span(circuit_.links.data() + cell.first_link, cell.last_link - cell.first_link)) {
    Cell& reader = cells_[link.reader];
    reader.tally += link.weight * rise;
    if (reader.is_queued || (link.weight != 0 && tallied_value(reader) == reader.value)) continue;
    reader.is_queued = true;
    queue_.push_back(link.reader);
  }
}

void CircuitEvaluator::set(CellId variable, Value value) {
  Cell& cell = cells_[variable];
  if (cell.value == value) return;
  if (cell.operands != 0) {
    const std::span<const CellId> tests = circuit_.operands_of(cell);
    if (const CellId was = tests[cell.value - cell.tally]; was != kNoCell) change(cells_[was], 0);
    if (const CellId now = tests[value - cell.tally]; now != kNoCell) change(cells_[now], 1);
  }
  change(cell, value);
}

void CircuitEvaluator::settle() {
  // NOLINTNEXTLINE(modernize-loop-convert): the queue grows on the way.
  for (std::size_t at = 0; at < queue_.size(); ++at) {
    Cell& cell = cells_[queue_[at]];
    cell.is_queued = false;
    const Value fresh =
        cell.kind == Cell::Kind::Formula
            ? apply_formula(cell.op, circuit_.operands_of(cell), [this](CellId id) { return value(id); })
            : tallied_value(cell);
    if (fresh != cell.value) change(cell, fresh);
  }
  queue_.clear();
}

[[gnu::noinline]] Value CircuitEvaluator::work_out(CellId cell) {
  const Cell& found = cells_[cell];
  if (found.kind == Cell::Kind::Lazy)
    return apply_formula(found.op, circuit_.operands_of(found), [this](CellId id) { return read(id); });
  settle();
  return found.value;
}

}  // namespace unwedge::simulate
