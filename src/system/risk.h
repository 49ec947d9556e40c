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

/// A description is a sentence, or else a command: that begins with a small letter, and has no full stop at
/// its end.
inline bool is_command(std::string_view description) {
  return !description.empty() && description.front() >= 'a' && description.front() <= 'z' &&
         !description.ends_with('.');
}

}  // namespace unwedge
