#include "report/results/plots.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "base/duration.h"
#include "base/phrases.h"
#include "base/rounding.h"
#include "report/document/markup.h"
#include "report/document/shorten.h"
#include "report/results/phrases.h"
#include "report/results/statistics.h"

namespace unwedge::report {
namespace {

/// In the units of the SVG, which are about pixels on a laptop's screen.
constexpr double kPlotWidth = 960;

/// A drawing area with margins. Positions within it are shares, from the left and from the bottom.
class Canvas {
 public:
  Canvas(double left, double right, double height)
      : left_(left), right_(kPlotWidth - right), bottom_(kTop + height) {}

  double x(double share) const { return left_ + share * (right_ - left_); }
  double y(double share) const { return bottom_ - share * (bottom_ - kTop); }

  void add(const std::string& element) { body_ += element + "\n"; }
  void text(double at_x, double at_y, std::string_view anchor, std::string_view words,
            std::string_view style = "") {
    add(fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" class="{}">{}</text>)", at_x, at_y,
                    anchor, style, markup_text(printable(words))));
  }
  void line(double x1, double y1, double x2, double y2, std::string_view style) {
    add(fmt::format(R"(<line x1="{:.1f}" y1="{:.1f}" x2="{:.1f}" y2="{:.1f}" class="{}"/>)", x1, y1, x2, y2,
                    style));
  }
  void box(double at_x, double at_y, double width, double height, std::string_view style,
           std::string_view tip) {
    add(fmt::format(
        R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" rx="1.5" class="{}"><title>{}</title></rect>)",
        at_x, at_y, width, height, style, markup_text(printable(tip))));
  }
  void tick_x(double share, std::string_view label) {
    line(x(share), y(1), x(share), y(0) + 4, "grid");
    text(x(share), y(0) + 18, "middle", label);
  }
  /// Ticks from 0 up to the first at or past `most`, which it returns.
  double axis_y(std::int64_t most, std::int64_t step, const std::function<std::string(std::int64_t)>& label) {
    const std::int64_t ticks = std::max<std::int64_t>(1, (most + step - 1) / step);
    for (std::int64_t tick = 0; tick <= ticks; ++tick) {
      const double at = y(static_cast<double>(tick) / static_cast<double>(ticks));
      line(x(0), at, x(1), at, "grid");
      text(x(0) - 8, at + 4, "end", label(tick * step));
    }
    return static_cast<double>(ticks * step);
  }

  std::string finish(std::string_view label, std::string_view caption) {
    text(x(0.5), bottom_ + 38, "middle", caption);
    return fmt::format("<svg viewBox=\"0 0 {} {}\" role=\"img\" aria-label=\"{}\">\n{}</svg>", kPlotWidth,
                       bottom_ + 46, markup_text(label), body_);
  }

 private:
  static constexpr double kTop = 24;

  double left_;
  double right_;
  double bottom_;
  std::string body_;
};

struct Reading {
  double value = 0;
  double low = 0;
  double high = 0;
  std::string tip;
};

/// The values of one swept name, in order.
std::vector<std::string> swept_values(const SimulatedScenario& study, std::size_t axis) {
  std::vector<std::string> values;
  for (const SweepPoint& point : study.points) {
    const std::string value = axis < point.swept.size() ? to_text(point.swept[axis].value) : "";
    if (std::ranges::count(values, value) == 0) values.push_back(value);
  }
  return values;
}

Canvas sweep_canvas(const SimulatedScenario& study) {
  return {70, study.points.front().swept.size() > 1 ? 190. : 20., 260};
}

/// The points are evenly spaced, whatever their values. Readings are shares of the height.
std::string draw_sweep(Canvas canvas, const SimulatedScenario& study, std::string_view label,
                       const std::function<std::optional<Reading>(const RunTally&)>& read) {
  constexpr std::size_t kMostLabels = 16;  // More would overlap.
  constexpr std::size_t kColours = 8;      // As many as viewer/plots.css has.
  const std::vector<Binding>& swept = study.points.front().swept;
  const std::vector<std::string> columns = swept_values(study, 0);
  const std::vector<std::string> series = swept_values(study, 1);
  const auto place = [&](std::size_t column) {
    return (static_cast<double>(column) + 0.5) / static_cast<double>(columns.size());
  };
  for (std::size_t column = 0; column < columns.size();
       column += (columns.size() + kMostLabels - 1) / kMostLabels)
    canvas.tick_x(place(column), clipped(columns[column], 150 / std::min(columns.size(), kMostLabels)));
  if (swept.size() > 1) canvas.text(canvas.x(1) + 16, canvas.y(1) + 4, "start", clipped(swept[1].name, 26));
  for (std::size_t line = 0; line < series.size(); ++line) {
    canvas.add(fmt::format(R"(<g class="s{}">)", line % kColours));
    std::string path;
    char move = 'M';
    for (std::size_t column = 0; column < columns.size(); ++column) {
      const SweepPoint& point = study.points[column * series.size() + line];
      const std::optional<Reading> reading = read(point.tally);
      const char pen = std::exchange(move, reading ? 'L' : 'M');
      if (!reading) continue;
      const double at = canvas.x(place(column));
      path += fmt::format("{}{:.1f} {:.1f}", pen, at, canvas.y(reading->value));
      canvas.line(at, canvas.y(reading->low), at, canvas.y(reading->high), "whisker");
      canvas.box(at - 3.5, canvas.y(reading->value) - 3.5, 7, 7, "mark",
                 assignments(point.swept) + ": " + reading->tip);
    }
    canvas.add(fmt::format(R"(<path class="line" pointer-events="none" d="{}"/>)", path));
    if (swept.size() > 1) {
      const double at = canvas.y(1) + 22 + 16 * static_cast<double>(line);
      canvas.box(canvas.x(1) + 16, at - 9, 10, 10, "mark", series[line]);
      canvas.text(canvas.x(1) + 32, at, "start", clipped(series[line], 22));
    }
    canvas.add("</g>");
  }
  return canvas.finish(label, swept[0].name);
}

}  // namespace

std::string histogram_plot(const RunTally& tally) {
  const Histogram histogram = histogram_of(tally.times_to_goal);
  const auto bins = static_cast<double>(histogram.counts.size());
  const auto most = static_cast<std::int64_t>(std::ranges::max(histogram.counts));
  Canvas canvas(70, 40, 220);
  const double top =
      canvas.axis_y(most, round_number(most, 5), [](std::int64_t runs) { return std::to_string(runs); });
  for (std::size_t edge = 0; edge + (histogram.is_last_open ? 1 : 0) <= histogram.counts.size();
       edge += bins > 10 ? 2 : 1) {
    canvas.tick_x(static_cast<double>(edge) / bins,
                  duration_text(histogram.start + static_cast<std::int64_t>(edge) * histogram.width));
  }
  if (histogram.is_last_open) canvas.text(canvas.x(1 - 0.5 / bins), canvas.y(0) + 32, "middle", "longer");
  for (std::size_t bin = 0; bin < histogram.counts.size(); ++bin) {
    if (histogram.counts[bin] == 0) continue;
    const double height =
        std::max(1.5, canvas.y(0) - canvas.y(static_cast<double>(histogram.counts[bin]) / top));
    canvas.box(canvas.x(static_cast<double>(bin) / bins) + 1, canvas.y(0) - height,
               canvas.x(1 / bins) - canvas.x(0) - 2, height, "mark",
               bin_label(histogram, bin) + ": " + counted(histogram.counts[bin], "run"));
  }
  double free_from = 0;
  for (const unsigned percent : {50, 90, 99}) {
    const auto offset = static_cast<double>(percentile(tally.times_to_goal, percent) - histogram.start);
    const double at = canvas.x(offset / static_cast<double>(histogram.width) / bins);
    if (at < free_from) continue;
    free_from = at + 28;
    canvas.line(at, canvas.y(1) - 4, at, canvas.y(0), "rule");
    canvas.text(at, canvas.y(1) - 9, "middle", fmt::format("p{}", percent));
  }
  return canvas.finish("Histogram of the time to the goal", "Runs, by time to the goal");
}

std::string timeline_plot(const ExampleRun& example) {
  constexpr std::size_t kMostRows = 60;  // About a screen.
  constexpr double kRowHeight = 17;
  std::vector<std::string> rows;
  std::int64_t end = 1;
  for (const SimulatedStep& step : example.timeline) {
    if (std::ranges::count(rows, step.kind) == 0) rows.push_back(step.kind);
    end = std::max(end, step.time);
  }
  if (rows.size() > kMostRows) {
    rows.resize(kMostRows);
    rows.back() = "(other steps)";
  }
  Canvas canvas(310, 30, kRowHeight * static_cast<double>(rows.size()));
  const auto share = [&](std::int64_t time) { return static_cast<double>(time) / static_cast<double>(end); };
  const auto top_of = [&](std::size_t row) { return canvas.y(1) + kRowHeight * static_cast<double>(row); };
  for (std::int64_t time = 0; time <= end; time += round_duration(end, 8))
    canvas.tick_x(share(time), duration_text(time));
  for (std::size_t row = 0; row < rows.size(); ++row)
    canvas.text(canvas.x(0) - 10, top_of(row) + 12, "end", clipped(rows[row], 44), "row");
  for (const SimulatedStep& step : example.timeline) {
    const double top =
        top_of(std::min<std::size_t>(std::ranges::find(rows, step.kind) - rows.begin(), rows.size() - 1));
    const std::string tip = fmt::format("{}. {} at {}, after {}", step.number, step.step,
                                        rough_duration(step.time), rough_duration(step.time - step.enabled));
    const double from = canvas.x(share(step.enabled));
    const double to = canvas.x(share(step.time));
    if (to - from > 1.5) canvas.box(from, top + 4, to - from, 9, "wait " + step.tag, tip);
    canvas.box(to - 1.5, top + 2, 3, 13, "mark " + step.tag, tip);
  }
  std::string caption = "A bar runs from when a step was enabled to when it fired.";
  if (const std::uint64_t left_out = example.timeline.back().number - example.timeline.size(); left_out > 0)
    caption +=
        fmt::format(" Not shown: {}, in loops or in the middle of the run.", counted(left_out, "step"));
  return canvas.finish("Timeline of the run", caption);
}

std::string share_plot(const SimulatedScenario& study) {
  const auto not_ok = [](const RunTally& tally) {
    return share_of(tally.runs() - tally[RunEnding::Ok].count, tally.runs());
  };
  constexpr double kParts = 1e6;
  std::int64_t most = 1;
  for (const SweepPoint& point : study.points)
    most = std::max(most, static_cast<std::int64_t>(not_ok(point.tally).high * kParts));
  Canvas canvas = sweep_canvas(study);
  const double top = canvas.axis_y(most, round_number(most, 5), [](std::int64_t parts) {
    return fmt::format("{:g}%", static_cast<double>(parts) / kParts * 100);
  }) / kParts;
  return draw_sweep(canvas, study, "Share of runs that are not ok", [&](const RunTally& tally) {
    const Share share = not_ok(tally);
    return Reading{share.value / top, share.low / top, share.high / top, percent_text(share.value)};
  });
}

std::string time_plot(const SimulatedScenario& study) {
  std::int64_t most = 0;
  for (const SweepPoint& point : study.points) {
    if (!point.tally.times_to_goal.empty()) most = std::max(most, percentile(point.tally.times_to_goal, 99));
  }
  if (most == 0) return "";
  Canvas canvas = sweep_canvas(study);
  const double top = canvas.axis_y(most, round_duration(most, 6), duration_text);
  return draw_sweep(canvas, study, "Time to the goal", [&](const RunTally& tally) -> std::optional<Reading> {
    if (tally.times_to_goal.empty()) return std::nullopt;
    const double median = static_cast<double>(percentile(tally.times_to_goal, 50)) / top;
    return Reading{median, median, static_cast<double>(percentile(tally.times_to_goal, 99)) / top,
                   percentile_phrase(tally)};
  });
}

}  // namespace unwedge::report
