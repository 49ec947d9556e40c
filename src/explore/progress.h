#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

namespace unwedge {

struct Progress {
  std::size_t states = 0;
  std::size_t waiting = 0;  ///< Found, but not yet expanded.
  std::size_t depth = 0;
  std::uint64_t work = 0;
  /// If it is not 0, the symbolic engine is at work, and `states` are those that it has covered.
  std::size_t diagram_nodes = 0;
};

/// Called often, by one thread at a time. It may be empty.
using ProgressListener = std::function<void(const Progress&)>;

}  // namespace unwedge
