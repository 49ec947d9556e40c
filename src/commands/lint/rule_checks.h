#pragma once

#include <functional>
#include <map>
#include <string>
#include <utility>

#include "commands/lint/annotations.h"
#include "commands/lint/rule.h"
#include "system/system.h"

namespace unwedge::lint {

/// What one system shows about a declaration, over all of its copies there.
struct Remark {
  bool is_cleared = false;  ///< Some copy does not have the fault.
  std::string message;
  std::string hint;
};

using Remarks = std::map<std::pair<Rule, Span>, Remark>;

/// Applies the rules, at the places that are `wanted`. A declaration that the system lacks gets no warning.
Remarks remarks_on(const System& system, AnnotationsOf& annotations,
                   const std::function<bool(Rule, Span)>& wanted);

}  // namespace unwedge::lint
