#pragma once

#include <string>

#include "report/document/document.h"

namespace unwedge::report {

/// Wrapped at spaces, and safe for a terminal.
std::string render_text(const Document& document);
/// GitHub's flavour, with less and less detail until it fits in an issue. If it was shortened, it says so.
std::string render_markdown(const Document& document);
/// One page that needs no other file.
std::string render_html(const Document& document);

}  // namespace unwedge::report
