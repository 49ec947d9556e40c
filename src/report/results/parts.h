#pragma once

// The parts that the documents of several commands have.

#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "commands/check/result.h"
#include "language/verdict.h"
#include "report/document/document.h"
#include "report/document/inline.h"

namespace unwedge::report {

Status status_of(Verdict verdict);
/// The verdict, and of a pass whether it takes luck: "ok, but only by luck".
Status status_of(const CheckResult& result);
/// The answer of a report, in a sentence.
Paragraph headline_of(std::string sentence, const std::string& rest = "");
Paragraph caution(Text text);

// A terminal has errors on standard error, so only a page shows these.
Block excerpt_of(const Diagnostic& error);
Block errors_of(const std::vector<Diagnostic>& errors);

/// The message, and on a page its place.
Text warning_text(const Warning& warning);
Block warnings_of(const std::vector<Warning>& warnings);

}  // namespace unwedge::report
