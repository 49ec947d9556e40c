#pragma once

#include <string_view>

namespace unwedge::kubernetes::audit {

/// In a pattern, `*` is any text and `|` parts alternatives.
bool matches(std::string_view pattern, std::string_view text);

}  // namespace unwedge::kubernetes::audit
