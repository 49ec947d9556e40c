#include "report/repair/proposals.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/phrases.h"
#include "report/captions.h"
#include "report/json.h"
#include "report/markdown_page.h"
#include "report/page.h"
#include "report/phrases.h"

namespace unwedge::report {
namespace {

using FixOutcome = FixReport::Outcome;
using Sentences = std::vector<std::string>;

/// Tabs and line ends stay, so that the diff still applies.
std::string shown_diff(std::string_view diff) {
  std::string shown;
  std::size_t start = 0;
  for (std::size_t at = 0; at < diff.size(); ++at) {
    if (diff[at] != '\t' && diff[at] != '\n' && !diff.substr(at).starts_with("\r\n")) continue;
    shown += printable(diff.substr(start, at - start)) + diff[at];
    start = at + 1;
  }
  return shown;
}

Sentences problems(const FixReport& report) {
  Sentences lines;
  lines.reserve(report.baseline.size());
  for (const CheckResult& result : report.baseline) {
    lines.push_back(fmt::format("{}: {}{}", subject(result), name_of(result.verdict),
                                result.findings.empty() ? "" : ". " + headline(result.findings.front())));
  }
  return lines;
}

Sentences remarks_on(const Proposal& proposal) {
  Sentences rechecks;
  for (const Proposal::Recheck& recheck : proposal.rechecks) {
    const std::string states = counted(recheck.states, "state");
    rechecks.push_back(recheck.scenario ? fmt::format("{} ({})", *recheck.scenario, states) : states);
  }
  Sentences lines = {fmt::format("Rechecked: ok in {}.", listed(rechecks))};
  if (proposal.folder) lines.push_back("The diff applies in " + *proposal.folder);
  for (const Warning& warning : proposal.warnings) lines.push_back("Warning: " + warning.message);
  return lines;
}

Sentences search_account(const FixReport& report) {
  const SearchRecord& search = report.search;
  if (search.most_changes == 0) return {};
  Sentences lines = {
      fmt::format("It could change {} and {}{}.", counted(search.open_steps, "step"),
                  search.open_remedies == 1 ? "1 remedy" : fmt::format("{} remedies", search.open_remedies),
                  report.patchable.empty() ? "" : ", of what is patchable: " + listed(report.patchable, 8))};
  lines.push_back(
      fmt::format("The counterexamples suggested {}: {} needs, {} move, {} skip, {} automate. {}, of up to "
                  "{} changes, {}.",
                  counted(search.needs + search.moves + search.skips + search.remedies, "change"),
                  search.needs, search.moves, search.skips, search.remedies, counted(search.trials, "set"),
                  search.most_changes, search.trials == 1 ? "was rechecked" : "were rechecked"));
  if (report.patchable.empty() && report.baseline.front().scenario)
    lines.emplace_back("An instance that a scenario declares is left alone, unless `patchable` names it.");
  if (search.shirking > 0)
    lines.push_back(fmt::format("{} passed only by not doing the work.", search.shirking));
  if (search.undecided > 0)
    lines.push_back(fmt::format("{} could not be decided within the limits.", search.undecided));
  if (!report.limit) {
    lines.emplace_back(search.is_cut_short
                           ? "The search then used up its allowance of work. `patchable` narrows it."
                           : "The counterexamples rule out the other sets.");
  }
  lines.emplace_back("A fix may still exist: one that needs a new variable or step, or a longer condition.");
  return lines;
}

Sentences closing(const FixReport& report) {
  const std::string limit = report.limit == Limit::Interrupt
                                ? "An interrupt"
                                : fmt::format("--{}", report.limit ? name_of(*report.limit) : "");
  Sentences lines;
  if (report.outcome() == FixOutcome::NotNeeded) {
    lines = {"There is nothing to fix."};
  } else if (report.outcome() != FixOutcome::Fixed) {
    lines = search_account(report);
    lines.insert(lines.begin(),
                 report.limit ? limit + " ended the search before a fix was found." : "No fix was found.");
  } else if (report.limit) {
    lines = {limit + " cut the search short. What is shown was rechecked in full, and there may be better."};
  }
  Sentences places;
  places.reserve(report.outdated.size());
  for (const Location& line : report.outdated) places.push_back(file_and_line(line));
  if (!places.empty())
    lines.push_back("These lines expect the bug, so update them with the fix: " + listed(places, 6));
  if (const auto& written = report.written) {
    lines.push_back(fmt::format("Wrote {}, {}.",
                                written->path == "-" ? "the spec to standard output" : written->path,
                                report.proposals.empty() ? "with no change" : "with proposal 1 applied"));
    if (!written->inlined.empty()) {
      lines.push_back(
          fmt::format("It holds the changed text of {} in place of the import. No input was changed.",
                      listed(written->inlined)));
    }
  }
  return lines;
}

std::string fixes_as_text(const FixReport& report) {
  Page page;
  for (const std::string& line : problems(report)) page.line("", line);
  std::string text = page.take();
  for (std::size_t index = 0; index < report.proposals.size(); ++index) {
    const Proposal& proposal = report.proposals[index];
    Page head;
    head.line(fmt::format("{}. ", index + 1), proposal.sentence());
    for (const std::string& line : remarks_on(proposal)) head.line("   ", line);
    text += fmt::format("\n{}\n{}", head.take(), shown_diff(proposal.diff));
  }
  Page foot;
  for (const std::string& line : closing(report)) foot.line("", line);
  const std::string last = foot.take();
  return last.empty() ? text : text + "\n" + last;
}

void write_fixes(MarkdownPage& page, const FixReport& report) {
  page.heading(2, "Fixes for " + page.text(report.file));
  page.text_list(problems(report));
  for (std::size_t index = 0; index < report.proposals.size(); ++index) {
    const Proposal& proposal = report.proposals[index];
    page.heading(3, fmt::format("Proposal {}", index + 1));
    page.block(page.text(proposal.sentence()));
    page.fence("diff", shown_diff(proposal.diff));
    page.text_list(remarks_on(proposal));
  }
  for (const std::string& line : closing(report)) page.block(page.text(line));
}

Json proposal_json(const Proposal& proposal) {
  Json json{{"sentence", proposal.sentence()},
            {"changes", Json::array()},
            {"diff", proposal.diff},
            {"files", proposal.files},
            {"apply_in", nullable(proposal.folder)},
            {"rechecks", Json::array()},
            {"warnings", json_of(proposal.warnings)}};
  for (const ProposedChange& change : proposal.changes) {
    json["changes"].push_back({{"kind", change.kind},
                               {"step", change.step},
                               {"condition", nullable(change.condition)},
                               {"wiring", change.wiring}});
  }
  for (const Proposal::Recheck& recheck : proposal.rechecks)
    json["rechecks"].push_back(
        {{"scenario", nullable(recheck.scenario)}, {"verdict", "ok"}, {"states", recheck.states}});
  return json;
}

std::string fixes_as_json(const FixReport& report) {
  constexpr std::array<const char*, 4> kOutcomes = {"not_needed", "fixed", "not_found", "incomplete"};
  const SearchRecord& search = report.search;
  Json json{{"schema", kSchema},
            {"file", report.file},
            {"outcome", kOutcomes[static_cast<std::size_t>(report.outcome())]},
            {"proposals", Json::array()}};
  for (const Proposal& proposal : report.proposals) json["proposals"].push_back(proposal_json(proposal));
  json["searched"] = {{"patchable", report.patchable},
                      {"steps", search.open_steps},
                      {"remedies", search.open_remedies},
                      {"candidates",
                       {{"needs", search.needs},
                        {"move", search.moves},
                        {"skip", search.skips},
                        {"automate", search.remedies}}},
                      {"rechecked", search.trials},
                      {"removed_work", search.shirking},
                      {"undecided", search.undecided},
                      {"cut_short", search.is_cut_short}};
  json["limit"] = report.limit ? Json(name_of(*report.limit)) : Json();
  json["outdated_expectations"] = Json::array();
  for (const Location& place : report.outdated)
    json["outdated_expectations"].push_back({{"file", place.file}, {"line", place.line}});
  json["written"] =
      report.written ? Json{{"path", report.written->path}, {"inlined", report.written->inlined}} : Json();
  json["baseline"] = Json::array();
  for (const CheckResult& result : report.baseline) json["baseline"].push_back(json_of(result));
  return dump(json);
}

}  // namespace

std::string render(const FixReport& report, std::string_view format) {
  if (format == "json") return fixes_as_json(report);
  if (format == "text") return fixes_as_text(report);
  if (format == "diff") return report.proposals.empty() ? "" : shown_diff(report.proposals.front().diff);
  return MarkdownPage::fitted(kMostMarkdownBytes, [&](MarkdownPage& page) { write_fixes(page, report); });
}

}  // namespace unwedge::report
