#pragma once

// What a controller's write brings with it: its host's rights, and the ways to fail.

#include <vector>

#include "base/qualified_name.h"
#include "system/lower/draft.h"
#include "system/lower/requests.h"
#include "system/lower/scope.h"
#include "system/system.h"

namespace unwedge::lower {

/// Returns whether the step changes anything outside the controller, and if so has its host send the request.
bool add_host_request(Draft& draft, ProcessVariables& key, Step& step);
/// The fault that has the `effects` in place of the attempt.
Step failed_write(const Step& attempt, const QualifiedName& name, const std::vector<Effect>& effects);
/// For each object that the attempt updates, a step that has the `effects` if the copy is stale. The attempt
/// then needs it fresh.
std::vector<Step> conflicts_of(Draft& draft, ProcessVariables& key, const ObjectWrites& writes, Step& attempt,
                               const std::vector<Effect>& effects);

}  // namespace unwedge::lower
