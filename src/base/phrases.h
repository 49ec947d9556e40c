#pragma once

// Numbers and lists as they stand in a sentence.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace unwedge {

/// "1,234"
std::string with_commas(std::uint64_t count);
/// "1,234 states", "1 state".
std::string counted(std::uint64_t count, std::string_view noun);
/// "a, b, c", or "a, b and 7 more" past `most`.
std::string listed(const std::vector<std::string>& items, std::size_t most = SIZE_MAX);

}  // namespace unwedge
