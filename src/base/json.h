#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string_view>

namespace unwedge {

using Json = nlohmann::ordered_json;

/// The version of the JSON that commands write, and that `replay` and `merge` read back.
constexpr int kSchema = 1;

/// Whether JSON text is nested no more deeply than a result can be. Ask before parsing: the library copies
/// and writes values by recursion, and its own way to watch the depth takes quadratic time in a list of
/// objects.
inline bool is_shallow(std::string_view json) {
  constexpr int kDeepest = 64;
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < json.size() && depth <= kDeepest; ++at) {
    if (json[at] == '"') in_string = !in_string;
    if (in_string) {
      if (json[at] == '\\') ++at;
    } else if (json[at] == '[' || json[at] == '{') {
      ++depth;
    } else if (json[at] == ']' || json[at] == '}') {
      --depth;
    }
  }
  return depth <= kDeepest;
}

}  // namespace unwedge
