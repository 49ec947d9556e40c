#include "report/results/plots.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>
#include <optional>

#include "base/duration.h"
#include "base/phrases.h"
#include "base/rounding.h"
#include "report/document/markup.h"
#include "report/document/shorten.h"
#include "report/results/canvas.h"
#include "report/results/phrases.h"
#include "report/results/statistics.h"

namespace unwedge::report {
namespace {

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

/// The attribute that gives a series a colour that no other of the `count` has.
std::string series_colour(std::size_t series, std::size_t count) {
  constexpr std::size_t kColours = 8;  // As many as viewer/plots.css has.
  if (count <= kColours) return fmt::format(R"(class="series s{}")", series);
  // From blue to red, since the values of so long a sweep are usually in order.
  return fmt::format(R"html(class="series" style="--ink:hsl({:.1f} 70% {}%)")html",
                     280 * (1 - static_cast<double>(series) / static_cast<double>(count - 1)),
                     series % 2 == 0 ? 42 : 58);
}

/// Shapes tell neighbours apart where colours cannot, as on paper.
std::string series_mark(std::size_t series) {
  constexpr std::array kShapes = {"M-3.5-3.5h7v7h-7z", "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "M0-5l5 9h-10z",
                                  "M0-5l5 5-5 5-5-5z", "M0 5l5-9h-10z"};
  return fmt::format(R"(<path class="mark" d="{}"/>)", kShapes[series % kShapes.size()]);
}

/// It is HTML, so that it wraps.
std::string legend_of(const std::string& name, const std::vector<std::string>& series) {
  std::string html = fmt::format(R"(<p class="legend"><span>{}:</span>)", markup_text(name, ""));
  for (std::size_t line = 0; line < series.size(); ++line) {
    html += fmt::format(R"( <span {}><svg viewBox="-6 -6 12 12" aria-hidden="true">{}</svg>{}</span>)",
                        series_colour(line, series.size()), series_mark(line), markup_text(series[line], ""));
  }
  return html + "</p>\n";
}

/// The points are evenly spaced, whatever their values. Readings are shares of the height.
std::string draw_sweep(Canvas canvas, const SimulatedScenario& study, std::string_view label,
                       const std::function<std::optional<Reading>(const RunTally&)>& read) {
  const std::vector<Binding>& swept = study.points.front().swept;
  const std::vector<std::string> columns = swept_values(study, 0);
  const std::vector<std::string> series = swept_values(study, 1);
  const double width = 1 / static_cast<double>(columns.size());
  const auto middle = [&](std::size_t column) { return (static_cast<double>(column) + 0.5) * width; };
  // As many characters as a phone has room for.
  const std::size_t longest = std::clamp<std::size_t>(56 / columns.size(), 12, 24);
  std::vector<Canvas::Tick> ticks;
  ticks.reserve(columns.size());
  for (std::size_t column = 0; column < columns.size(); ++column)
    ticks.push_back({middle(column), clipped(columns[column], longest)});
  canvas.axis_x(ticks);
  // The series stand side by side in a column, so that no whisker hides another.
  const auto count = static_cast<double>(series.size());
  const double gap = width * std::min(0.12, 0.75 / count);
  for (std::size_t line = 0; line < series.size(); ++line) {
    canvas.add(fmt::format("<g {}>", series_colour(line, series.size())));
    std::optional<Canvas::Point> last;
    for (std::size_t column = 0; column < columns.size(); ++column) {
      const SweepPoint& point = study.points[column * series.size() + line];
      const std::optional<Reading> reading = read(point.tally);
      if (!reading) {
        last.reset();
        continue;
      }
      const Canvas::Point at{middle(column) + gap * (static_cast<double>(line) - (count - 1) / 2),
                             reading->value};
      if (last) canvas.line(*last, at, "line");
      last = at;
      canvas.line({at.x, reading->low}, {at.x, reading->high}, "whisker");
      canvas.place(at, series_mark(line), assignments(point.swept) + ": " + reading->tip);
    }
    canvas.add("</g>");
  }
  return (swept.size() > 1 ? legend_of(swept[1].name, series) : "") + canvas.finish(label, swept[0].name);
}

}  // namespace

std::string histogram_plot(const RunTally& tally) {
  const Histogram histogram = histogram_of(tally.times_to_goal);
  const auto bins = static_cast<double>(histogram.counts.size());
  const auto most = static_cast<std::int64_t>(std::ranges::max(histogram.counts));
  Canvas canvas("histogram");
  const double top =
      canvas.axis_y(most, round_number(most, 5), [](std::int64_t runs) { return std::to_string(runs); });
  std::vector<Canvas::Tick> ticks;
  for (std::size_t edge = 0; edge + (histogram.is_last_open ? 1 : 0) <= histogram.counts.size(); ++edge) {
    ticks.push_back({static_cast<double>(edge) / bins,
                     duration_text(histogram.start + static_cast<std::int64_t>(edge) * histogram.width)});
  }
  canvas.axis_x(ticks);
  for (std::size_t bin = 0; bin < histogram.counts.size(); ++bin) {
    if (histogram.counts[bin] == 0) continue;
    // Any count above 0 shows.
    const double height = std::max(0.007, static_cast<double>(histogram.counts[bin]) / top);
    const double left = static_cast<double>(bin) / bins;
    canvas.box({left + 0.02 / bins, 0}, {left + 0.98 / bins, height}, "mark",
               bin_label(histogram, bin) + ": " + counted(histogram.counts[bin], "run"));
  }
  // Each label is lower than the one before, so they stay apart however close the times are.
  double height = 1.21;
  for (const unsigned percent : {50, 90, 99}) {
    const auto offset = static_cast<double>(percentile(tally.times_to_goal, percent) - histogram.start);
    const double at = std::min(1.0, offset / static_cast<double>(histogram.width) / bins);
    canvas.line({at, 0}, {at, height}, "rule");
    canvas.text({at, height}, fmt::format("p{}", percent), "flag");
    height -= 0.07;
  }
  return canvas.finish("Histogram of the time to the goal",
                       histogram.is_last_open
                           ? "Runs, by time to the goal. The last bar has all the longer ones."
                           : "Runs, by time to the goal");
}

std::string timeline_plot(std::span<const SimulatedStep> steps) {
  constexpr std::size_t kMostRows = 60;     // About a screen.
  constexpr std::size_t kLongestName = 42;  // As much as the margin in viewer/plots.css, or a phone, holds.
  std::vector<std::string> rows;
  std::int64_t end = 1;
  for (const SimulatedStep& step : steps) {
    if (std::ranges::count(rows, step.kind) == 0) rows.push_back(step.kind);
    end = std::max(end, step.time);
  }
  if (rows.size() > kMostRows) {
    rows.resize(kMostRows);
    rows.back() = "(other steps)";
  }
  Canvas canvas("timeline", rows.size());
  const auto share = [&](std::int64_t time) { return static_cast<double>(time) / static_cast<double>(end); };
  const auto foot_of = [&](std::size_t row) {
    return 1 - static_cast<double>(row + 1) / static_cast<double>(rows.size());
  };
  std::vector<Canvas::Tick> ticks;
  for (std::int64_t time = 0; time <= end; time += round_duration(end, 8))
    ticks.push_back({share(time), duration_text(time)});
  canvas.axis_x(ticks);
  for (std::size_t row = 0; row < rows.size(); ++row)
    canvas.text({0, foot_of(row)}, clipped(rows[row], kLongestName), "name");
  for (const SimulatedStep& step : steps) {
    const double foot =
        foot_of(std::min<std::size_t>(std::ranges::find(rows, step.kind) - rows.begin(), rows.size() - 1));
    const std::string tip = fmt::format("{}. {} at {}, after {}", step.number, step.step,
                                        rough_duration(step.time), rough_duration(step.time - step.enabled));
    const Canvas::Point fired{share(step.time), foot};
    // A shorter wait would be hidden under the mark.
    if (fired.x - share(step.enabled) > 0.002)
      canvas.line({share(step.enabled), foot}, fired, "wait " + step.tag, tip);
    canvas.place(fired, fmt::format(R"(<path class="mark {}" d="M-1.5-15h3v13h-3z"/>)", step.tag), tip);
  }
  return canvas.finish("Timeline of the run", "Time from the start");
}

std::string share_plot(const SimulatedScenario& study) {
  const auto not_ok = [](const RunTally& tally) {
    return share_of(tally.runs() - tally[RunEnding::Ok].count, tally.runs());
  };
  constexpr double kParts = 1e6;
  std::int64_t most = 1;
  for (const SweepPoint& point : study.points)
    most = std::max(most, static_cast<std::int64_t>(not_ok(point.tally).high * kParts));
  Canvas canvas("sweep");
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
  Canvas canvas("sweep");
  const double top = canvas.axis_y(most, round_duration(most, 6), duration_text);
  return draw_sweep(canvas, study, "Time to the goal", [&](const RunTally& tally) -> std::optional<Reading> {
    if (tally.times_to_goal.empty()) return std::nullopt;
    const double median = static_cast<double>(percentile(tally.times_to_goal, 50)) / top;
    return Reading{median, median, static_cast<double>(percentile(tally.times_to_goal, 99)) / top,
                   percentile_phrase(tally)};
  });
}

}  // namespace unwedge::report
