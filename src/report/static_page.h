#pragma once

#include <string>
#include <string_view>

namespace unwedge::report {

/// A whole HTML page with no script and no other file, in the viewer's colours. `title` is plain text.
/// `style` adds to the viewer's, and `body` is markup.
std::string static_page(std::string_view title, std::string_view style, std::string_view body);

}  // namespace unwedge::report
