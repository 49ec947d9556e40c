#pragma once

#include <cstddef>
#include <functional>

namespace unwedge {

/// Runs work(0) to work(count - 1) side by side, the first on this thread, and waits for them all. Work
/// for which no thread can be had runs here afterwards. The first exception is rethrown.
void run_workers(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace unwedge
