#pragma once

#include <string>
#include <string_view>

namespace unwedge {

/// What a remedy costs whoever uses it.
struct Risk {
  /// The safest comes first.
  enum class Level { Caveat, Unstated, Risk, LastResort };

  Level level = Level::Unstated;
  std::string text;
};

/// A description is a command if it begins with the name of a usual tool, and has no full stop at its end.
bool is_command(std::string_view description);

}  // namespace unwedge
