#include "commands/fix/writing.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace unwedge::fix {
namespace {

/// How one change names its step and its condition at the top level.
class Spelling {
 public:
  Spelling(const Material& material, const Change& change)
      : site_(material.sites[change.site()]),
        condition_(change.condition ? &material.conditions[*change.condition] : nullptr) {}

  /// The head of the `for` that the line needs, if any.
  std::string loop() const {
    if (!is_per_element()) return "";
    return is_by_index() ? fmt::format("for {} in 0..len({}) - 1", binder("i"), site_.name.array.text())
                         : fmt::format("for {} in {}", binder("each"), site_.name.array.text());
  }

  std::string step() const { return is_per_element() ? element_of(site_.name) : site_.name.path.text(); }

  std::string condition() const {
    const Pattern& subject = condition_->subject;
    const std::string item = binder("other");
    switch (condition_->form) {
      case Condition::Form::Plain:
        return test_of(subject.path.text());
      case Condition::Form::Element:
        return test_of(element_of(subject));
      case Condition::Form::Others:
        return fmt::format("{0}.all({1}, {1} == {2} || {3})", subject.array.text(), item, binder("each"),
                           test_of(item + subject.rest()));
      case Condition::Form::All:
      case Condition::Form::Any:
        break;
    }
    return fmt::format("{}.{}({}, {})", subject.array.text(),
                       condition_->form == Condition::Form::All ? "all" : "exists", binder("each"),
                       test_of(binder("each") + subject.rest()));
  }

 private:
  std::string test_of(const std::string& path) const { return condition_->predicate.text_for(path); }
  bool is_per_element() const { return condition_ != nullptr && condition_->is_per_element(); }
  bool is_by_index() const { return condition_->subject.array != site_.name.array; }

  std::string element_of(const Pattern& name) const {
    return (is_by_index() ? fmt::format("{}[{}]", name.array.text(), binder("i")) : binder("each")) +
           name.rest();
  }

  /// A binder must not hide a name that the line uses.
  std::string binder(std::string name) const {
    const auto is_hidden = [&](const Pattern& used) { return used.array.root().text() == name; };
    while (is_hidden(site_.name) || is_hidden(condition_->subject)) name += '_';
    return name;
  }

  const Site& site_;
  const Condition* condition_;
};

std::string wiring_line(const Material& material, const Change& change) {
  const Spelling spelling(material, change);
  const std::string last = material.sites[change.sites.back()].own_name();
  std::string line;
  if (change.is_move()) {
    line = fmt::format("move {} {} {}", spelling.step(),
                       change.kind == Change::Kind::MoveAfter ? "after" : "before", last);
  } else if (change.kind == Change::Kind::Needs) {
    line = fmt::format("{} needs {}", spelling.step(), spelling.condition());
  } else {
    line =
        fmt::format("{} {}{} when {}", change.kind == Change::Kind::Skip ? "skip" : "automate",
                    spelling.step(), change.sites.size() > 1 ? " through " + last : "", spelling.condition());
  }
  return spelling.loop().empty() ? line : fmt::format("{} {{ {} }}", spelling.loop(), line);
}

/// An imported file has other importers, so it takes a line only if it declares all that the line names.
Home place_of(const Material& material, const Change& change) {
  const Home& home = material.sites[change.site()].home;
  const bool is_shared = !change.condition || material.conditions[*change.condition].home == home;
  return home.scenario || (is_shared && !material.subject.sources().is_built_in(home.file)) ? home
                                                                                            : Home{FileId(0)};
}

/// Below the last member that builds the system, and so above the properties and scenarios that follow.
Edit addition(const Subject& subject, const Home& place, const std::vector<std::string>& lines) {
  const syntax::Members& members = place.scenario
                                       ? subject.block_of(*place.scenario).as<syntax::Scenario>()->body
                                       : subject.program().files[place.file.index].members;
  const auto builds = [](const syntax::Member& member) {
    return !member.is<syntax::Scenario, syntax::Expect, syntax::Property, syntax::Allow>();
  };
  const auto last = std::find_if(members.rbegin(), members.rend(), builds);
  const std::string_view text = subject.sources().text(place.file);
  const std::string_view line_end = line_end_of(text);
  const std::uint32_t end = (last != members.rend() ? *last : members.back()).span.end;
  const std::uint32_t at = ends_line(text, end) ? next_line_start(text, end) : end;
  std::string added(text[at - 1] == '\n' ? "" : line_end);
  added += line_end;
  for (const std::string& line : lines)
    added += fmt::format("{}{}{}", place.scenario ? "  " : "", line, line_end);
  return {{place.file, at, at}, added};
}

}  // namespace

Edits wiring_for(const Material& material, const std::vector<Change>& changes) {
  std::map<Home, std::vector<std::string>> lines;
  for (const Change& change : changes)
    lines[place_of(material, change)].push_back(wiring_line(material, change));
  Edits edits;
  edits.reserve(lines.size());
  for (const auto& [place, added] : lines) edits.push_back(addition(material.subject, place, added));
  return edits;
}

std::optional<std::string> local_negation(const Material& material, const Change& change) {
  const Pattern& step = material.sites[change.site()].name;
  const Condition& condition = material.conditions[*change.condition];
  if (condition.form == Condition::Form::All || condition.form == Condition::Form::Any)
    return "!" + Spelling(material, change).condition();
  const Predicate opposite = condition.predicate.opposite();
  const QualifiedName& subject = condition.subject.path;
  const QualifiedName& owner = step.path.owner();
  if (condition.form != Condition::Form::Others && condition.subject.array == step.array) {
    if (subject == owner) return opposite.text_for("state");
    if (subject.is_within(owner)) return opposite.text_for(subject.relative_to(owner));
  }
  return condition.is_per_element() ? std::nullopt : std::optional(opposite.text_for(subject.text()));
}

ProposedChange describe_change(const Material& material, const Change& change) {
  const Spelling spelling(material, change);
  const std::string step = spelling.step();
  const std::string last = material.sites[change.sites.back()].own_name();
  ProposedChange told{.step = material.sites[change.site()].name.path.text(),
                      .wiring = wiring_line(material, change)};
  if (change.condition) told.condition = spelling.condition();
  if (change.is_move()) {
    told.kind = "move";
    told.phrase = fmt::format("move {} to {} {}", step,
                              change.kind == Change::Kind::MoveAfter ? "after" : "before", last);
  } else if (change.kind == Change::Kind::Needs) {
    told.kind = "needs";
    told.phrase = fmt::format("make {} wait until {}", step, *told.condition);
  } else if (change.kind == Change::Kind::Skip) {
    told.kind = "skip";
    told.phrase = fmt::format("skip {}{} when {}", step, change.sites.size() > 1 ? " through " + last : "",
                              *told.condition);
  } else {
    told.kind = "automate";
    told.phrase = fmt::format("perform {} automatically when {}", step, *told.condition);
  }
  if (!spelling.loop().empty()) told.phrase = spelling.loop() + ", " + told.phrase;
  if (const auto scenario = material.sites[change.site()].home.scenario)
    told.phrase += " in the scenario " + *material.subject.system(*scenario).scenario;
  return told;
}

}  // namespace unwedge::fix
