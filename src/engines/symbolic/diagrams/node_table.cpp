#include "engines/symbolic/diagrams/node_table.h"

#include <algorithm>

namespace unwedge::symbolic {

NodeTable::NodeTable(Budget& budget) : charge_(budget) {
  add_chunk();
  rebuild(1024, [](NodeId) { return true; });
}

NodeId NodeTable::intern(Level level, std::span<const std::uint32_t> words) {
  if (words.size() > kSizeMask) throw LimitReached(Limit::Effort);
  const auto header = static_cast<std::uint32_t>(level << kLevelShift | words.size());
  std::uint64_t wide_hash = header;
  // The products do not wait for one another, as a chain of mixes would.
  std::uint64_t factor = mix(header, 1) | 1;
  for (const std::uint32_t word : words) {
    const std::uint64_t product = word * factor;
    wide_hash += product ^ (product >> 32);
    factor += 0xD6E8'FEB8'6659'FD94;
  }
  wide_hash = mix(wide_hash, 0);
  const auto hash = static_cast<std::uint32_t>(wide_hash >> 16);

  const std::size_t mask = slots_.size() - 1;
  std::size_t place = hash & mask;
  for (; slots_[place].node != 0; place = (place + 1) & mask) {
    if (slots_[place].hash != hash) continue;
    const std::uint32_t* const known = at(slots_[place].node);
    if (*known == header && std::equal(words.begin(), words.end(), known + 1)) return slots_[place].node;
  }
  const NodeId node = allocate(words.size());
  *at(node) = header;
  std::ranges::copy(words, at(node) + 1);
  slots_[place] = {hash, node};
  if (++size_ * 10 > slots_.size() * 7) rebuild(slots_.size() * 2, [](NodeId) { return true; });
  return node;
}

NodeId NodeTable::allocate(std::size_t size) {
  if (size < free_.size() && free_[size] != 0) return std::exchange(free_[size], *at(free_[size]));
  if (used_ + size + 1 > kChunkWords) {
    add_chunk();
    used_ = 0;
  }
  const auto node = static_cast<NodeId>((chunks_.size() - 1) << kChunkShift | used_);
  used_ += static_cast<std::uint32_t>(size + 1);
  return node;
}

void NodeTable::add_chunk() {
  constexpr std::size_t kBytes = kChunkWords * sizeof(std::uint32_t);
  if (chunks_.size() == std::size_t{1} << (32 - kChunkShift)) throw LimitReached(Limit::Memory);
  charge_.add(kBytes);
  chunk_pages_.emplace_back(kBytes, chunks_.empty() ? Pages::Size::Small : Pages::Size::Huge);
  chunks_.push_back(chunk_pages_.back().as<std::uint32_t>());
}

template <class Keep>
void NodeTable::rebuild(std::size_t capacity, Keep keep) {
  charge_.add(capacity * sizeof(Slot));
  Pages pages(capacity * sizeof(Slot), Pages::Size::Huge);
  const std::span<Slot> slots(pages.as<Slot>(), capacity);
  for (const Slot slot : slots_) {
    if (slot.node == 0 || !keep(slot.node)) continue;
    std::size_t place = slot.hash & (capacity - 1);
    while (slots[place].node != 0) place = (place + 1) & (capacity - 1);
    slots[place] = slot;
  }
  charge_.release(slots_.size_bytes());
  slots_ = slots;
  slot_pages_ = std::move(pages);
}

bool NodeTable::mark(NodeId node) {
  if (is_marked(node)) return false;
  *at(node) |= kMark;
  return true;
}

void NodeTable::sweep() {
  rebuild(slots_.size(), [this](NodeId node) {
    std::uint32_t& header = *at(node);
    if ((header & kMark) != 0) {
      header &= ~kMark;
      return true;
    }
    const std::size_t size = header & kSizeMask;
    if (free_.size() <= size) free_.resize(size + 1);
    header = std::exchange(free_[size], node);
    --size_;
    return false;
  });
}

}  // namespace unwedge::symbolic
