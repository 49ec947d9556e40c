// One page with no script, in the colours of the other reports.

#include <fmt/format.h>

#include "base/phrases.h"
#include "report/captions.h"
#include "report/markup.h"
#include "report/phrases.h"
#include "report/scan/formats.h"
#include "report/static_page.h"

namespace unwedge::report {
namespace {

constexpr std::string_view kScanStyle = R"(
.page { max-width: 980px; }
.card h3 { margin-top: 14px; }
.card ol { list-style: decimal; padding-left: 28px; }
.card ul.places { list-style: none; padding: 0; }
pre { white-space: pre-wrap; }
td { padding: 3px 16px 3px 0; vertical-align: baseline; }
td:not(:last-child) { white-space: nowrap; }
.level { padding: 1px 8px; border-radius: 6px; font: 600 13px/1.5 var(--mono); color: var(--dim); background: var(--soft); }
.level.error, .level.deadlock, .level.livelock, .level.violation, .fatal { color: var(--bad); background: var(--bad-soft); }
.level.warning, .level.incomplete { color: var(--warn); background: var(--warn-soft); }
.level.ok { color: var(--good); background: var(--good-soft); }
)";

std::string element(std::string_view tag, std::string_view text) {
  return fmt::format("<{0}>{1}</{0}>", tag, markup_text(printable(text)));
}

std::string level_badge(std::string_view word) {
  return fmt::format(R"(<span class="level {0}">{0}</span>)", word);
}

std::string bullet_list(const std::vector<std::string>& items) {
  std::string html = "<ul>";
  for (const std::string& item : items) html += element("li", item);
  return html + "</ul>";
}

std::string account_html(const Explanation& account) {
  const std::string how_often = frequency(account);
  std::string html;
  for (std::size_t index = 0; index < account.trace.size(); ++index) {
    const bool is_fatal = index == no_return_index(account);
    html += fmt::format("<li>{}{}</li>", element("span", account.trace[index].description),
                        is_fatal ? R"( <span class="level fatal">no way back</span>)" : "");
  }
  if (!html.empty())
    html = element("h3", "How it happens" + (how_often.empty() ? "" : ", " + how_often)) + "<ol>" + html +
           "</ol>";
  const std::vector<std::string> blocked = blocked_steps(account);
  return blocked.empty() ? html : html + "<h3>What then never happens</h3>" + bullet_list(blocked);
}

std::string cause_html(const Cause& cause) {
  const ScanFinding& finding = *cause.first;
  std::string html = fmt::format(R"(<section class="card"><h2>{} {} {}</h2><ul class="places">)",
                                 level_badge(name_of(finding.level)), element("code", cause.scenario->name),
                                 element("span", finding.title));
  for (const ManifestPlace& place : finding.places) {
    html += fmt::format("<li>{} {}</li>", element("code", place_text(place)), element("i", place.what));
  }
  html += "</ul>";
  if (!finding.reason.empty()) html += element("p", "Accepted: " + finding.reason);
  html += element("p", finding.explanation);
  for (const std::string& assumption : finding.assumptions)
    html += element("p", "This assumes that " + assumption + ".");
  if (!cause.others.empty()) html += element("p", "The same goes for " + listed(cause.others, 50) + ".");
  if (finding.account) html += account_html(*finding.account);
  html += "<h3>To prevent it</h3>" + element("p", finding.change);
  for (const ManualFix& workaround : finding.workarounds) {
    html += element("h3", &workaround == &finding.workarounds.front() ? "If it has happened" : "Or");
    for (const std::string& command : workaround.commands) html += element("pre", command);
    if (!workaround.caveat.empty()) html += element("small", workaround.caveat);
  }
  return html + "<p>" + element("small", "id: " + finding.id) + "</p></section>\n";
}

std::string summary_html(const ScanReport& report) {
  std::string html = R"(<section class="card">)" + element("p", conclusion(report)) + "<table>";
  const auto row = [&](const std::string& name, std::string_view verdict, const std::string& details) {
    html += fmt::format("<tr><td>{}</td><td>{}</td>{}</tr>", element("code", name), level_badge(verdict),
                        element("td", details));
  };
  for (const ScanScenario& scenario : report.scenarios) {
    row(scenario.name, name_of(scenario.verdict), scenario.description + " " + tally(scenario));
  }
  for (const SkippedScenario& scenario : report.skipped) row(scenario.name, "skipped", scenario.reason);
  html += "</table>";
  for (const Diagnostic& error : report.errors) html += "<pre>" + markup_text(render(error)) + "</pre>";
  return html + "</section>\n";
}

}  // namespace

std::string render_scan_html(const ScanReport& report) {
  std::string body = "<p class=\"brand\">unwedge</p><h1>Teardown scan</h1>\n" + summary_html(report);
  for (const Cause& cause : causes_of(report)) body += cause_html(cause);
  for (const auto& [title, notes] : {std::pair("Not modelled, or assumed", &report.not_modelled),
                                     std::pair("Stale acceptances", &report.stale_acceptances)}) {
    if (notes->empty()) continue;
    body += fmt::format("<section class=\"card\">{}{}</section>\n", element("h2", title),
                        bullet_list(note_lines(*notes)));
  }
  return static_page("Teardown scan", kScanStyle, body);
}

}  // namespace unwedge::report
