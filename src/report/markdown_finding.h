#pragma once

#include "report/markdown_page.h"
#include "report/result.h"

namespace unwedge::report {

/// Its summary, then a section for each part of its explanation, with headings of the given level.
void write_finding(MarkdownPage& page, const Finding& finding, int level);
/// The mistake with its line and a caret, as a terminal shows it.
void write_error(MarkdownPage& page, const Diagnostic& error);

}  // namespace unwedge::report
