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
  // The symbolic engine's, if it is at work.
  std::size_t diagram_nodes = 0;
  std::uint64_t states_covered = 0;
};

/// Called often, by one thread at a time. It may be empty.
using ProgressListener = std::function<void(const Progress&)>;

}  // namespace unwedge
