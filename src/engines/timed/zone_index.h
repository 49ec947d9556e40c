#pragma once

// A loop with a fixed period leaves thousands of zones side by side in one place. They come in order, so a
// run of them has a small hull, and one look at the hull passes over the whole run.

#include <algorithm>
#include <optional>
#include <vector>

#include "engines/timed/zone.h"
#include "engines/tuning.h"

namespace unwedge::timed {

/// Items that each have a zone, in the order in which they were added.
template <class Item>
class ZoneIndex {
 public:
  bool empty() const { return rows_.empty(); }

  std::vector<Item> items() const {
    std::vector<Item> all;
    for (const Row& row : rows_) all.insert(all.end(), row.items.begin(), row.items.end());
    return all;
  }

  void add(const Item& item, const Zone& zone) {
    if (rows_.empty()) rows_.emplace_back();
    if (rows_.back().items.size() == tuning::kZonesPerHull) rows_.push_back({zone});
    if (rows_.back().hull) rows_.back().hull->widen(zone);
    rows_.back().items.push_back(item);
  }

  /// The test may be spared items whose zones do not include this one.
  template <class Test>
  bool any_around(const Zone& zone, Test test) const {
    return std::any_of(rows_.rbegin(), rows_.rend(), [&](const Row& row) {
      return (!row.hull || row.hull->includes(zone)) && std::ranges::any_of(row.items, test);
    });
  }

  /// The test may be spared items whose zones do not meet this one.
  template <class Test>
  void erase_near(const Zone& zone, Test test) {
    for (Row& row : rows_) {
      if (!row.hull || row.hull->may_meet(zone)) std::erase_if(row.items, test);
    }
    std::erase_if(rows_, [](const Row& row) { return row.items.empty(); });
  }

 private:
  struct Row {
    std::optional<Zone> hull;  ///< Most places have a zone or two, so the first row does without.
    std::vector<Item> items;
  };

  std::vector<Row> rows_;
};

}  // namespace unwedge::timed
