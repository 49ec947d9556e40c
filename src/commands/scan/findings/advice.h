#pragma once

#include "commands/scan/questions/question.h"
#include "commands/scan/result.h"

namespace unwedge::kubernetes {

/// The id, wording and places of the finding, for a question that the checker has answered with no.
/// Nothing here decides whether there is a hang.
ScanFinding advice_for(const Question& question, Scenario scenario);

}  // namespace unwedge::kubernetes
