#include "base/budget.h"

#include <utility>

namespace unwedge {
namespace {

// What the allocator keeps beside each block.
constexpr std::size_t kBlockOverhead = 32;

}  // namespace

void Budget::charge(std::size_t bytes) {
  std::size_t used = used_.load();
  do {
    if (bytes > limits_.max_memory - used) throw LimitReached(Limit::Memory);
  } while (!used_.compare_exchange_weak(used, used + bytes));
}

void Budget::check_time() const {
  if (limits_.interrupted != nullptr && limits_.interrupted->load()) throw LimitReached(Limit::Interrupt);
  if (limits_.deadline && std::chrono::steady_clock::now() >= *limits_.deadline) {
    throw LimitReached(Limit::Time);
  }
}

void Budget::start_grace_period() {
  if (std::exchange(in_grace_period_, true)) return;
  limits_.interrupted = nullptr;
  limits_.deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(500);
}

void* Budget::do_allocate(std::size_t bytes, std::size_t alignment) {
  charge(bytes + kBlockOverhead);
  try {
    return std::pmr::new_delete_resource()->allocate(bytes, alignment);
  } catch (const std::bad_alloc&) {
    refund(bytes + kBlockOverhead);
    throw LimitReached(Limit::Memory);
  }
}

void Budget::do_deallocate(void* block, std::size_t bytes, std::size_t alignment) {
  std::pmr::new_delete_resource()->deallocate(block, bytes, alignment);
  refund(bytes + kBlockOverhead);
}

}  // namespace unwedge
