#include "commands/conform/moves.h"

#include <algorithm>

#include "system/describe.h"

namespace unwedge::conform {

Moves::Moves(const System& system, Budget& budget)
    : system_(system), budget_(budget), charge_(budget), writes_(system.steps.size()) {
  for (std::size_t index = 0; index < view().writes.size(); ++index)
    writes_[view().writes[index].step].push_back(index);
}

PlaceId Moves::add(State state) {
  if (const std::optional<std::size_t> known = states_.find(state)) return PlaceId(*known);
  if (places_.size() >= budget_.limits().max_states) throw LimitReached(Limit::States);
  constexpr std::size_t kOverhead = 256;
  charge_.add(kOverhead + state.size() * sizeof(Value) + view().fields.size() / 8);
  budget_.check_time();

  Picture picture(view().fields.size(), false);
  for (const AuditedObject& object : view().objects) {
    if (object.presence && !holds(system_, view().fields[*object.presence].condition, state)) continue;
    for (const FieldId field : object.fields)
      picture[field] = holds(system_, view().fields[field].condition, state);
  }
  places_.push_back({std::move(picture)});
  return PlaceId(states_.add(std::move(state)).first);
}

const std::vector<Move>& Moves::from(PlaceId place) {
  Place& here = places_[place.index];
  if (here.moves) return *here.moves;
  std::vector<Move> moves;
  for (const StepId id : system_.steps.ids()) {
    const Step& step = system_.steps[id];
    if (step.kind == Step::Kind::DormantFault || !guard_holds(system_, step, state(place))) continue;
    Move move{id, add(successor(system_, step, state(place)))};
    for (const FieldId field : view().fields.ids()) {
      if (picture(move.to)[field] != picture(place)[field]) move.changes.push_back(field);
    }
    move.is_silent = move.changes.empty() && !always_writes(id);
    if (!move.is_silent || step.kind != Step::Kind::Remedy) moves.push_back(std::move(move));
  }
  charge_.add(2 * moves.size() * sizeof(Move));
  return here.moves.emplace(std::move(moves));
}

bool Moves::always_writes(StepId step) const {
  return std::ranges::any_of(writes_[step],
                             [&](std::size_t index) { return view().writes[index].object.has_value(); });
}

std::string field_text(const System& system, FieldId field, bool value) {
  return describe_condition(system, system.expressions, system.audit->fields[field].condition, value);
}

std::vector<std::string> differences(const System& system, const Picture& before, const Picture& after) {
  std::vector<std::string> texts;
  for (const AuditedObject& object : system.audit->objects) {
    for (const FieldId field : object.fields) {
      if (before[field] == after[field]) continue;
      texts.push_back(field_text(system, field, after[field]));
      if (field == object.presence && !after[field]) break;
    }
  }
  return texts;
}

}  // namespace unwedge::conform
