#include "report/results/canvas.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "report/document/markup.h"

namespace unwedge::report {
namespace {

// In pixels: the least widths that viewer/plots.css gives a plot, and that of a character.
constexpr double kWidePlot = 720;
constexpr double kWidePlotBesideNames = 480;
constexpr double kNarrowPlot = 200;
constexpr double kLabelCharacter = 7.7;

std::string position_of(Canvas::Point point, std::string_view suffix = "") {
  return fmt::format(R"(x{0}="{1:.2f}%" y{0}="{2:.2f}%")", suffix, 100 * point.x, 100 * (1 - point.y));
}

std::string tooltip(std::string_view tip) {
  return tip.empty() ? "" : fmt::format("<title>{}</title>", markup_text(tip, ""));
}

}  // namespace

void Canvas::text(Point at, std::string_view words, std::string_view style) {
  add(fmt::format(R"(<text {} class="{}">{}</text>)", position_of(at), style, markup_text(words, "")));
}

void Canvas::line(Point from, Point to, std::string_view style, std::string_view tip) {
  add(fmt::format(R"(<line {} {} class="{}">{}</line>)", position_of(from, "1"), position_of(to, "2"), style,
                  tooltip(tip)));
}

void Canvas::box(Point low, Point high, std::string_view style, std::string_view tip) {
  add(fmt::format(R"(<rect {} width="{:.2f}%" height="{:.2f}%" class="{}">{}</rect>)",
                  position_of({low.x, high.y}), 100 * (high.x - low.x), 100 * (high.y - low.y), style,
                  tooltip(tip)));
}

void Canvas::place(Point at, std::string_view element, std::string_view tip) {
  add(fmt::format("<svg {}>{}{}</svg>", position_of(at), tooltip(tip), element));
}

void Canvas::axis_x(const std::vector<Tick>& ticks) {
  std::size_t longest = 0;
  for (const Tick& tick : ticks) longest = std::max(longest, tick.label.size());
  const double spacing = ticks.size() > 1 ? ticks[1].x - ticks[0].x : 1;
  const auto ticks_per_label = [&](double width) {
    return static_cast<std::size_t>(
        std::ceil(static_cast<double>(longest + 1) * kLabelCharacter / (spacing * width)));
  };
  // Labels that do not fit in one row take two, and only then are some left out.
  const auto style_in = [&](std::string_view layout, double width, std::size_t index) {
    const std::size_t needed = ticks_per_label(width);
    const std::size_t every = (needed + 1) / 2;
    if (index % every != 0) return fmt::format(" {}-hidden", layout);
    return needed > 1 && index / every % 2 == 1 ? fmt::format(" {}-low", layout) : "";
  };
  for (std::size_t index = 0; index < ticks.size(); ++index) {
    const Tick& tick = ticks[index];
    line({tick.x, 0}, {tick.x, 1}, "grid");
    text({tick.x, 0}, tick.label,
         "x" + style_in("wide", rows_ > 0 ? kWidePlotBesideNames : kWidePlot, index) +
             style_in("narrow", kNarrowPlot, index));
  }
}

double Canvas::axis_y(std::int64_t most, std::int64_t step,
                      const std::function<std::string(std::int64_t)>& label) {
  const std::int64_t ticks = std::max<std::int64_t>(1, (most + step - 1) / step);
  for (std::int64_t tick = 0; tick <= ticks; ++tick) {
    const double at = static_cast<double>(tick) / static_cast<double>(ticks);
    line({0, at}, {1, at}, "grid");
    text({0, at}, label(tick * step), "y");
  }
  return static_cast<double>(ticks * step);
}

std::string Canvas::finish(std::string_view label, std::string_view axis) const {
  return fmt::format(
      "<div class=\"area {}\"{}><svg role=\"img\" aria-label=\"{}\">\n{}</svg><p class=\"note\">{}</p></div>",
      style_, rows_ > 0 ? fmt::format(R"( style="--rows:{}")", rows_) : "", markup_text(label), body_,
      markup_text(axis, ""));
}

}  // namespace unwedge::report
