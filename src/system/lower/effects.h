#pragma once

#include <string_view>
#include <vector>

#include "base/source.h"
#include "system/expression.h"
#include "system/lower/draft.h"
#include "system/lower/scope.h"

namespace unwedge::lower {

/// Appends the effects to `flat`. `running` is the process whose step they belong to, if any.
/// The processes that they restart must have been planned. The result has the marks of requests.h.
void add_effects(Draft& draft, const std::vector<syntax::Effect>& effects, const Scope& scope,
                 ProcessVariables* running, std::vector<Effect>& flat);
/// For effects that cannot hold their step back, such as those of `on`. Each call or assignment that is
/// refused is left out, and there are no marks.
void add_unrefused_effects(Draft& draft, const std::vector<syntax::Effect>& effects, const Scope& scope,
                           std::vector<Effect>& flat);
/// Appends a call of the instance's action of that name, if it has one.
void add_request(Draft& draft, Block& instance, std::string_view name, Span span, ProcessVariables* running,
                 std::vector<Effect>& flat);

/// Sends the process to its beginning, and queues it if it has a queue.
std::vector<Effect> restart_effects(Draft& draft, const ProcessVariables& process_vars, Span span);

/// Appends assignments of the variables' initial values.
void add_resets(Draft& draft, const std::vector<VariableId>& variables, Span span, std::vector<Effect>& flat);

}  // namespace unwedge::lower
