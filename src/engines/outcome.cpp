#include "engines/outcome.h"

#include <charconv>

namespace unwedge {

std::uint64_t clipped_count(const std::string& digits) {
  std::int64_t count = std::numeric_limits<std::int64_t>::max();
  std::from_chars(digits.data(), digits.data() + digits.size(), count);
  return static_cast<std::uint64_t>(count);
}

}  // namespace unwedge
