#pragma once

#include <string>
#include <string_view>

namespace unwedge::cli {

/// The text with nothing left that a terminal would act on, apart from tabs and line ends. A control
/// character becomes \u001b, which in JSON is the same value, and a byte that is not UTF-8 becomes U+FFFD.
std::string terminal_text(std::string_view text);

}  // namespace unwedge::cli
