#include "engines/symbolic/diagrams/cache.h"

#include <algorithm>
#include <ranges>

#include "engines/tuning.h"

namespace unwedge::symbolic {
namespace {

constexpr std::size_t kFirstLines = 64;

}  // namespace

Cache::Cache(Budget& budget)
    : budget_(budget),
      charge_(budget, kFirstLines * sizeof(Line)),
      pages_(kFirstLines * sizeof(Line), Pages::Size::Small),
      lines_(pages_.as<Line>(), kFirstLines) {}

void Cache::grow() {
  added_ = 0;
  if (lines_.size() == tuning::kMostCacheLines) return;
  // Nodes need the memory more than a cache does.
  if (budget_.memory_left() / 8 < lines_.size_bytes()) {
    if (++refusals_ > tuning::kMostCacheRefusals) throw LimitReached(Limit::Memory);
    return;
  }
  charge_.add(2 * lines_.size_bytes());
  const Pages old_pages = std::exchange(pages_, Pages(2 * lines_.size_bytes(), Pages::Size::Huge));
  const std::span<Line> old = std::exchange(lines_, {pages_.as<Line>(), 2 * lines_.size()});
  for (const Line& line : old) {
    for (const Entry& entry : std::views::reverse(line)) {
      if (entry.key.first == 0) continue;
      put(entry);
      ++added_;
    }
  }
  charge_.release(old.size_bytes());
}

void Cache::sweep(const NodeTable& nodes) {
  added_ = 0;
  for (Line& line : lines_) {
    std::size_t kept = 0;
    for (const Entry& entry : line) {
      if (entry.key.first != 0 && nodes.is_marked(entry.key.first) && nodes.is_marked(entry.key.second) &&
          nodes.is_marked(entry.result))
        line[kept++] = entry;
    }
    std::fill(line.begin() + static_cast<std::ptrdiff_t>(kept), line.end(), Entry());
    added_ += kept;
  }
}

}  // namespace unwedge::symbolic
