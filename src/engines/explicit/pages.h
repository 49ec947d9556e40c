#pragma once

#include <cstddef>
#include <utility>

namespace unwedge {

/// Zeroed memory straight from the kernel. A page costs nothing until it is touched.
class Pages {
 public:
  static constexpr std::size_t kHugePage = std::size_t{2} << 20;

  /// Huge pages spare a large table most of its address translations, but are slow to touch first.
  enum class Size { Small, Huge };

  Pages() = default;
  /// Throws LimitReached if the kernel refuses.
  Pages(std::size_t bytes, Size size);
  Pages(Pages&& other) noexcept { swap(other); }
  Pages& operator=(Pages&& other) noexcept {
    Pages(std::move(other)).swap(*this);
    return *this;
  }
  ~Pages();

  template <class Item>
  Item* as() const {
    return static_cast<Item*>(start_);
  }

 private:
  void swap(Pages& other) noexcept {
    std::swap(start_, other.start_);
    std::swap(mapping_, other.mapping_);
    std::swap(mapped_bytes_, other.mapped_bytes_);
  }

  void* start_ = nullptr;
  void* mapping_ = nullptr;
  std::size_t mapped_bytes_ = 0;
};

}  // namespace unwedge
