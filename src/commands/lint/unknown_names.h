#pragma once

// In a spec that lowers, an unknown name can only be in code that is not used. So it is a warning.

#include <vector>

#include "base/diagnostic.h"
#include "commands/lint/annotations.h"
#include "language/names/errors.h"
#include "system/spec.h"

namespace unwedge::lint {

/// Those in the user's files that no `lint:ignore` comment accepts, in order.
std::vector<names::NameError> unknown_names(const Spec& spec, AnnotationsOf& annotations);

/// The same, as the warnings of a check.
std::vector<Warning> warnings_of_unknown_names(const Spec& spec);

}  // namespace unwedge::lint
