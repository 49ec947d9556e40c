#include "engines/explicit/pages.h"

#include <sys/mman.h>

#include <algorithm>

#include "base/budget.h"

namespace unwedge {

Pages::Pages(std::size_t bytes, Size size) {
  const bool huge = size == Size::Huge && bytes >= kHugePage;
  std::size_t room = std::max<std::size_t>(bytes, 1) + (huge ? kHugePage : 0);
  void* mapping = mmap(nullptr, room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw LimitReached(Limit::Memory);
  start_ = mapping_ = mapping;
  mapped_bytes_ = room;
  if (!huge) return;
  std::align(kHugePage, bytes, start_, room);
#ifdef MADV_HUGEPAGE
  madvise(start_, bytes, MADV_HUGEPAGE);
#endif
}

Pages::~Pages() {
  if (mapping_ != nullptr) munmap(mapping_, mapped_bytes_);
}

}  // namespace unwedge
