#pragma once

#include <string>

#include "commands/check/result.h"
#include "report/document/document.h"

namespace unwedge::report {

Section section_of(const CheckResult& result, bool folds_workarounds = false);
/// That section alone, for a format that quotes the text report.
std::string text_of(const CheckResult& result);

}  // namespace unwedge::report
