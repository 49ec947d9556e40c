#pragma once

#include "commands/check/result.h"
#include "report/markdown_page.h"

namespace unwedge::report {

/// Its summary, then a section for each part of its explanation, with headings of the given level.
void write_finding(MarkdownPage& page, const Explanation& finding, int level);
/// The mistake with its line and a caret, as a terminal shows it.
void write_error(MarkdownPage& page, const Diagnostic& error);

}  // namespace unwedge::report
