#include "engines/explicit/workers.h"

#include <exception>
#include <system_error>
#include <thread>
#include <vector>

namespace unwedge {

void run_workers(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::vector<std::exception_ptr> failures(count);
  const auto guarded = [&](std::size_t index) {
    try {
      work(index);
    } catch (...) {
      failures[index] = std::current_exception();
    }
  };

  std::vector<std::thread> threads;
  threads.reserve(count);
  std::vector<std::size_t> here{0};
  for (std::size_t index = 1; index < count; ++index) {
    try {
      threads.emplace_back(guarded, index);
    } catch (const std::system_error&) {
      here.push_back(index);
    }
  }
  for (const std::size_t index : here) guarded(index);
  for (std::thread& thread : threads) thread.join();
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace unwedge
