#pragma once

#include <string>
#include <string_view>

namespace unwedge {

/// Sixteen hexadecimal digits that tell texts apart. It guards against accidents only.
std::string digest_of(std::string_view text);

}  // namespace unwedge
