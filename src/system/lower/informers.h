#pragma once

// A controller's cache. It holds each field that the controller reads, and each object in it lags by itself.
// A step takes the cache straight to the object's present state, so the one event that it delivers may stand
// for several changes.

#include <vector>

#include "language/syntax.h"
#include "system/lower/controller.h"
#include "system/lower/draft.h"
#include "system/lower/scope.h"
#include "system/system.h"

namespace unwedge::lower {

/// The expression as the key's pass reads it. Its memory, its locals and what is in `live()` stay as they
/// are.
ExprId read_from_copy(Draft& draft, ProcessVariables& key, ExprId expr);
/// Appends the assignment by which the pass's copy follows its own write. Fails for a variable that could be
/// either an object's or the controller's.
void add_copy_update(Draft& draft, ProcessVariables& key, VariableId variable, const syntax::Expr& target,
                     std::vector<Effect>& effects);

// These make their variable when it is first asked for.
VariableId cached_variable(Draft& draft, Controller& controller, CachedObject::Field& field);
VariableId behind_flag(Draft& draft, Controller& controller, CachedObject& object);
/// Whether the object has changed since the version that the pass has. It is true between passes.
VariableId stale_flag(Draft& draft, ProcessVariables& key, Block& object);

/// Adds the steps that deliver events, once all keys are written.
void add_sync_steps(Draft& draft, Controller& controller);

}  // namespace unwedge::lower
