#pragma once

#include <string>
#include <string_view>

namespace unwedge::report {

/// Text for an element or a quoted attribute of XML or HTML. Control characters are spelt out, apart from
/// those that are `kept`, and so are the others that XML forbids.
std::string markup_text(std::string_view text, std::string_view kept = "\n");

}  // namespace unwedge::report
