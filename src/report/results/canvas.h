#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace unwedge::report {

/// The SVG of a plot. Positions are shares of its size, so it fits any screen and its text does not shrink.
/// The labels hang outside it, in margins that viewer/plots.css sets. A `style` is a class of that file.
class Canvas {
 public:
  /// From the left and from the bottom.
  struct Point {
    double x = 0;
    double y = 0;
  };

  struct Tick {
    double x = 0;
    std::string label;
  };

  /// With `rows`, they decide the height.
  explicit Canvas(std::string_view style, std::size_t rows = 0) : style_(style), rows_(rows) {}

  void add(const std::string& element) { body_ += element + "\n"; }
  void text(Point at, std::string_view words, std::string_view style);
  void line(Point from, Point to, std::string_view style, std::string_view tip = "");
  void box(Point low, Point high, std::string_view style, std::string_view tip);
  /// Draws an element whose own coordinates are pixels from that point.
  void place(Point at, std::string_view element, std::string_view tip);

  /// The ticks are evenly spaced. As many get their labels as fit, which on a phone is fewer.
  void axis_x(const std::vector<Tick>& ticks);
  /// Ticks from 0 up to the first at or past `most`, which it returns.
  double axis_y(std::int64_t most, std::int64_t step, const std::function<std::string(std::int64_t)>& label);

  /// `label` is for a screen reader, and `axis` goes under the plot.
  std::string finish(std::string_view label, std::string_view axis) const;

 private:
  std::string style_;
  std::size_t rows_;
  std::string body_;
};

}  // namespace unwedge::report
