#pragma once

#include "commands/check/result.h"
#include "report/document/document.h"

namespace unwedge::report {

/// What a page needs in order to stand alone: what found this, on which model, and how to run it again.
Section provenance_section(const CheckResult& result);

}  // namespace unwedge::report
