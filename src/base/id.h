#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <ranges>
#include <utility>
#include <vector>

namespace unwedge {

/// A position in one particular table. Ids of different tables do not mix.
template <class Tag>
struct Id {
  std::uint32_t index = 0;

  constexpr Id() = default;
  constexpr explicit Id(std::size_t position) : index(static_cast<std::uint32_t>(position)) {}
  friend constexpr auto operator<=>(Id, Id) = default;
};

/// A vector that only its own kind of id can index.
template <class Key, class Item>
class Table {
 public:
  Table() = default;
  explicit Table(std::size_t size, const Item& item = {}) : items_(size, item) {}

  Key add(Item item) {
    items_.push_back(std::move(item));
    return Key(items_.size() - 1);
  }

  decltype(auto) operator[](Key key) { return items_[key.index]; }
  decltype(auto) operator[](Key key) const { return items_[key.index]; }

  std::size_t size() const { return items_.size(); }
  bool empty() const { return items_.empty(); }
  auto begin() { return items_.begin(); }
  auto end() { return items_.end(); }
  auto begin() const { return items_.begin(); }
  auto end() const { return items_.end(); }

  auto ids() const {
    return std::views::iota(std::size_t{0}, size()) |
           std::views::transform([](std::size_t position) { return Key(position); });
  }

  friend auto operator<=>(const Table&, const Table&) = default;

 private:
  std::vector<Item> items_;
};

}  // namespace unwedge

template <class Tag>
struct std::hash<unwedge::Id<Tag>> {
  std::size_t operator()(unwedge::Id<Tag> id) const noexcept { return id.index; }
};
