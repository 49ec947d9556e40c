#pragma once

#include <string>
#include <string_view>

namespace unwedge::report {

/// Text for an element or a quoted attribute of XML or HTML. Line ends stay, and the characters that XML
/// forbids are spelt out.
std::string markup_text(std::string_view text);

}  // namespace unwedge::report
