#include "engines/simulate/incremental_interpreter.h"

namespace unwedge::simulate {

void IncrementalInterpreter::start(std::span<const Value> choices) {
  network_.reset();
  for (std::size_t index = 0; index < choices.size(); ++index)
    network_.set(plan_.variables[plan_.open_starts[index]], choices[index]);
  network_.settle();
  network_.noticed().clear();
}

void IncrementalInterpreter::start(const State& state) {
  network_.reset();
  for (const VariableId variable : state.ids()) network_.set(plan_.variables[variable], state[variable]);
  network_.settle();
  network_.noticed().clear();
}

bool IncrementalInterpreter::take(StepId step) {
  overwritten_.clear();
  postponed_.clear();
  remembered_.clear();
  const bool is_valid = run(plan_.steps[step]);
  if (!is_valid) take_back(0);
  network_.settle();
  return is_valid;
}

inline void IncrementalInterpreter::write(VariableId variable, CellId cell, Value value) {
  if (network_.value(cell) == value) return;
  overwritten_.push_back({variable, cell, network_.value(cell)});
  network_.set(cell, value);
}

void IncrementalInterpreter::take_back(std::size_t kept) {
  for (; overwritten_.size() > kept; overwritten_.pop_back())
    network_.set(overwritten_.back().cell, overwritten_.back().value);
}

inline bool IncrementalInterpreter::run(const PlannedStep& step) {
  std::size_t own_writes = 0;
  std::size_t compared = 0;
  for (std::uint32_t at = step.first_action; at < step.last_action; ++at) {
    const Action& action = plan_.actions[at];
    Value value = 0;
    switch (action.kind) {
      case Action::Kind::Assign:
        write(action.variable, action.target, network_.read(action.source));
        break;
      case Action::Kind::AssignIfInRange:
        value = network_.read(action.source);
        if (!plan_.system.variables[action.variable].range.contains(value)) return false;
        write(action.variable, action.target, value);
        break;
      case Action::Kind::SkipUnless:
        value = network_.read(action.source);
        if (value == 0) at += action.skipped;
        break;
      case Action::Kind::Skip:
        at += action.skipped;
        break;
      case Action::Kind::BeginReaction:
        own_writes = overwritten_.size();
        break;
      case Action::Kind::EndReaction:
        for (const Write& made : std::span(overwritten_).subspan(own_writes))
          postponed_.push_back({made.variable, made.cell, network_.value(made.cell)});
        take_back(own_writes);
        break;
      case Action::Kind::Commit:
        for (const Write& kept : postponed_) write(kept.variable, kept.cell, kept.value);
        break;
      case Action::Kind::Remember:
        value = remembered_.emplace_back(network_.read(action.source));
        break;
      case Action::Kind::WakeIfChanged:
        value = network_.read(action.source);
        if (value != remembered_[compared++]) write(action.variable, action.target, 1);
        break;
    }
    if (value == kFailed) return false;
  }
  return true;
}

State IncrementalInterpreter::state() const {
  State state(plan_.variables.size());
  for (const VariableId variable : plan_.variables.ids()) state[variable] = value(variable);
  return state;
}

}  // namespace unwedge::simulate
