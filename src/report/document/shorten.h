#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace unwedge::report {

/// At most `most` characters, and an ellipsis if there were more.
std::string clipped(std::string_view text, std::size_t most);

struct ShownItem {
  std::size_t index = 0;
  std::size_t left_out_before = 0;
};

/// Which of `count` items to show: the first and the last, `most` in all, and those around `landmark`.
std::vector<ShownItem> without_middle(std::size_t count, std::size_t most,
                                      std::optional<std::size_t> landmark = std::nullopt);

}  // namespace unwedge::report
