#pragma once

// An event is logged after its response is sent, so a reaction to a write can be logged before the write. A
// short queue puts writes in the order in which they finished. Where two writes to one object overlap in
// time, its versions say which was stored first.

#include <deque>
#include <functional>
#include <utility>

#include "kubernetes/audit/write.h"

namespace unwedge::kubernetes::audit {

class ReorderBuffer {
 public:
  explicit ReorderBuffer(std::function<void(Write)> release) : release_(std::move(release)) {}

  /// A write that is logged twice is passed on once.
  void add(Write write);
  void flush();

 private:
  void release_one();

  std::function<void(Write)> release_;
  std::deque<Write> queue_;
  std::size_t bytes_ = 0;
};

}  // namespace unwedge::kubernetes::audit
