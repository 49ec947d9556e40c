#pragma once

#include <string>
#include <string_view>

namespace unwedge::fix {

/// A name with its one index taken out, so that a fleet is changed as a whole. "nodes[2].ready" has the
/// array "nodes" and the rest ".ready". A name with no index, or with several, is all rest.
struct Pattern {
  std::string array;
  std::string rest;

  /// As wiring names it: "nodes.ready".
  std::string path() const { return array + rest; }
  friend auto operator<=>(const Pattern&, const Pattern&) = default;
};

struct Match {
  Pattern pattern;
  std::size_t element = 0;
};

/// A step's labels, as in "evict(pods[0])", are dropped.
Match match_name(std::string_view name);

}  // namespace unwedge::fix
