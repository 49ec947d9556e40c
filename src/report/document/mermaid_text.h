#pragma once

#include <string>
#include <string_view>

namespace unwedge::report {

/// Text that Mermaid shows as it is: in a quoted flowchart label, or in a sequence diagram's alias, message
/// or note. It is never an identifier, so number the nodes and participants.
std::string mermaid_text(std::string_view text);

}  // namespace unwedge::report
