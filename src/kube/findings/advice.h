#pragma once

#include "kube/questions/question.h"
#include "report/scan/scan_report.h"

namespace unwedge::kube {

/// The id, wording and places of the finding, for a question that the checker has answered with no.
/// Nothing here decides whether there is a hang.
report::ScanFinding advice_for(const Question& question, Scenario scenario);

}  // namespace unwedge::kube
