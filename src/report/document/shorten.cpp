#include "report/document/shorten.h"

#include <utility>

#include "base/encoding.h"

namespace unwedge::report {

std::string clipped(std::string_view text, std::size_t most) {
  const std::size_t end = offset_of_character(text, most);
  return std::string(text.substr(0, end)) + (end < text.size() ? "…" : "");
}

std::vector<ShownItem> without_middle(std::size_t count, std::size_t most,
                                      std::optional<std::size_t> landmark) {
  const std::size_t tail = (most + 1) / 2;
  std::vector<ShownItem> kept;
  std::size_t left_out = 0;
  for (std::size_t index = 0; index < count; ++index) {
    const bool is_near_landmark = landmark && index + 1 >= *landmark && index <= *landmark + 1;
    if (index < most - tail || count - index <= tail || is_near_landmark) {
      kept.push_back({index, std::exchange(left_out, 0)});
    } else {
      ++left_out;
    }
  }
  return kept;
}

}  // namespace unwedge::report
