#pragma once

#include <string>

#include "commands/check/result.h"
#include "commands/test/result.h"
#include "report/markdown_page.h"

namespace unwedge::report {

/// One result, under a heading of the given level. For a page that has more to say around it.
void write_result(MarkdownPage& page, const CheckResult& result, int level);

// For a GitHub issue, whose size limit they keep to.
std::string render_markdown(const CheckResult& result, std::size_t most_bytes = kMostMarkdownBytes);
std::string render_markdown(const CheckReport& report);
std::string render_markdown(const TestReport& report);

}  // namespace unwedge::report
