#pragma once

// A call log: what kubelets asked of their nodes' plugins, which no API server sees.

#include <istream>
#include <string>

#include "base/budget.h"
#include "kubernetes/audit/history.h"
#include "system/audit.h"

namespace unwedge::kubernetes::audit {

/// Puts the successful calls that some step is declared to make among the history's observations, by their
/// times. Any bytes at all give that, an InputError or a LimitReached.
void add_calls(std::istream& log, const std::string& name, const AuditView& view, Budget& budget,
               AuditHistory& history);

}  // namespace unwedge::kubernetes::audit
