#pragma once

// A step is atomic, so one refused write refuses all of it. While effects are lowered, each call that a rule
// covers, and each write of a controller, leaves a mark among them. Running the effects symbolically then
// gives the condition, on the state before the step, under which each mark is reached and refused.

#include <map>
#include <vector>

#include "base/qualified_name.h"
#include "system/lower/draft.h"
#include "system/system.h"

namespace unwedge::lower {

Effect mark_of(Draft& draft, const Draft::Request& request, Span span);
bool is_mark(const Effect& effect);

/// An object that a controller's step writes to.
struct ObjectWrite {
  Block* object = nullptr;
  Span span;
  bool is_certain = false;      ///< Every run of the step does.
  std::vector<ExprId> updates;  ///< When it calls `update()`, which fails if the copy is stale.
};
using ObjectWrites = std::map<QualifiedName, ObjectWrite>;

/// Takes the marks out of the step's effects, and adds a conjunct to its guard for each rule that they meet.
ObjectWrites settle_requests(Draft& draft, Step& step);
/// The effects without their marks, to be run only if no rule refuses them.
std::vector<Effect> unless_refused(Draft& draft, std::vector<Effect> effects, Span span);

/// Whether the guard is enough to make the condition true. It may miss that it is.
bool is_implied(Draft& draft, const std::vector<Conjunct>& guard, ExprId condition);

}  // namespace unwedge::lower
