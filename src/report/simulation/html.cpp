#include <fmt/core.h>

#include "base/phrases.h"
#include "report/markup.h"
#include "report/phrases.h"
#include "report/simulation/formats.h"
#include "report/simulation/plots.h"
#include "report/simulation/wording.h"
#include "report/static_page.h"

namespace unwedge::report {
namespace {

constexpr std::string_view kSimulationStyle = R"(
.page { max-width: 1100px; }
.rows { overflow: auto; max-height: 640px; margin: 8px 0; }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; }
th, td { padding: 3px 28px 3px 0; border-bottom: 1px solid var(--line); text-align: left; white-space: nowrap; }
th { color: var(--dim); font-size: 13px; }
h1 .badge, h2 .badge { vertical-align: middle; }
.badge.slow { background: var(--warn-soft); color: var(--warn); }
summary { cursor: pointer; color: var(--dim); }
)";

std::string element(std::string_view tag, std::string_view text, std::string_view style = "") {
  return fmt::format("<{0}{1}>{2}</{0}>\n", tag, style.empty() ? "" : fmt::format(R"( class="{}")", style),
                     markup_text(text));
}

std::string card(const std::string& title, const std::string& body) {
  return fmt::format("<section class=\"card\">\n{}{}</section>\n", element("h2", title), body);
}

std::string table_html(const Rows& rows) {
  std::string html;
  for (const auto& row : rows) {
    html += "<tr>";
    for (const std::string& cell : row)
      html += fmt::format("<{0}>{1}</{0}>", &row == rows.data() ? "th" : "td", markup_text(cell));
    html += "</tr>\n";
  }
  return "<div class=\"rows\"><table>\n" + html + "</table></div>\n";
}

std::string sweep_cards(const SimulatedScenario& study) {
  std::string html =
      card("Runs that are not ok", element("p", "Whiskers are 95% intervals.", "note") + share_plot(study));
  if (const std::string plot = time_plot(study); !plot.empty())
    html += card("Time to the goal",
                 element("p", "The median of the ok runs, with a whisker up to p99.", "note") + plot);
  return html + card("Outcomes, with 95% intervals", table_html(sweep_rows(study)));
}

std::string point_cards(const RunTally& tally) {
  std::string html = card("Outcomes", table_html(outcome_rows(tally)));
  if (tally.times_to_goal.empty()) return html;
  const bool varies = tally.times_to_goal.front() != tally.times_to_goal.back();
  html += card("Time to the goal",
               element("p", fmt::format("In {}: {}.", counted(tally.times_to_goal.size(), "ok run"),
                                        percentile_phrase(tally))) +
                   (varies ? histogram_plot(tally) : ""));
  if (const Rows waits = wait_rows(tally); waits.size() > 1)
    html += card("Where that time goes", table_html(waits));
  return html;
}

std::string example_card(const SimulationReport& report, const SimulatedScenario& study,
                         const ExampleRun& example) {
  std::string body = element("p", example.summary);
  body += "<div class=\"command\">" +
          element("code", replay_command(report, study, example.point, example.run)) + "</div>\n";
  if (!example.timeline.empty()) {
    body += timeline_plot(example) + "<details><summary>The steps in this picture</summary>\n" +
            table_html(timeline_rows(example)) + "</details>\n";
  }
  if (!example.finding_text.empty())
    body += element("pre", (example.error ? render(*example.error) : "") + example.finding_text);
  return card(example_title(study, example), body);
}

std::string study_html(const SimulationReport& report, const SimulatedScenario& study) {
  std::string html = fmt::format("<header>\n<h1><span class=\"badge {0}\">{0}</span> {1}</h1>\n",
                                 name_of(worst_of(study)), markup_text(subject(study)));
  if (!study.description.empty()) html += element("p", study.description, "lead");
  html += element("p", method_sentence(report, study));
  for (const std::string& line : caveats(report, study)) html += element("p", line, "limit");
  for (const Warning& warning : study.warnings) html += element("p", warning.message, "limit");
  html += "</header>\n" + (is_sweep(study) ? sweep_cards(study) : point_cards(study.points.front().tally));
  for (const ExampleRun& example : study.examples) html += example_card(report, study, example);
  return html;
}

}  // namespace

std::string simulation_html(const SimulationReport& report) {
  std::string body = element("p", "unwedge simulate", "brand");
  for (const Diagnostic& error : report.errors) body += element("pre", render(error));
  for (const SimulatedScenario& study : report.studies) body += study_html(report, study);
  if (report.seconds) body += element("p", fmt::format("The runs took {:.3f}s.", *report.seconds), "note");
  const std::string title =
      report.studies.size() == 1 ? subject(report.studies[0]) : counted(report.studies.size(), "scenario");
  return static_page("Simulation: " + title, std::string(kSimulationStyle).append(kPlotStyle), body);
}

}  // namespace unwedge::report
