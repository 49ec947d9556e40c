#pragma once

// Instances and conditions in the spec's own phrases. What has no phrase is named as the spec does, between
// backticks.

#include <optional>
#include <string>

#include "system/system.h"

namespace unwedge {

/// Who takes the step: "the kubelet on the node".
std::string actor_phrase(const System& system, const Step& step);

/// What completes "waits for": "the pod to stop". `expressions` is the system's, or a copy with more in it.
/// The condition may be a part of a `def`, of which `definition_wanted` is the truth that is wanted.
std::string wanted_phrase(const System& system, const Expressions& expressions, ExprId condition,
                          std::optional<DefinitionId> definition = {}, bool definition_wanted = true);

/// "the operator cannot create the pod, since nothing can be created there"
std::string refusal_phrase(const System& system, const Step& step, RuleId rule);

/// A sentence as a part of another.
std::string as_clause(std::string sentence);

}  // namespace unwedge
