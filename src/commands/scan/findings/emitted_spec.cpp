#include "commands/scan/findings/emitted_spec.h"

#include "commands/scan/findings/naming.h"

namespace unwedge::kubernetes {
namespace {

/// Past this many scenarios, one that differs from an earlier one only in its names is left out.
constexpr std::size_t kMostRepeated = 200;

std::string indented(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::size_t end = text.find('\n') + 1;
    result += end > 1 ? "  " : "";
    result += text.substr(0, end);
    text.remove_prefix(end);
  }
  return result;
}

/// Breaks long lines of code after a comma or an operator.
std::string wrapped(std::string_view code) {
  constexpr std::size_t kWidth = 112;
  std::string result;
  for (bool continues = false; !code.empty();) {
    const std::size_t end = code.find('\n');
    std::size_t cut = end;
    if (end > kWidth && code.substr(0, end).find("//") == std::string_view::npos) {
      for (const std::string_view gap : {" { ", " || ", " && ", ", "}) {
        const std::size_t at = code.rfind(gap, kWidth - gap.size());
        if (at != std::string_view::npos && at > kWidth / 4) cut = at + gap.size() - 1;
      }
    }
    result += fmt::format("{}{}\n", continues ? "  " : "", code.substr(0, cut));
    continues = cut != end;
    code.remove_prefix(cut + 1);
  }
  return result;
}

}  // namespace

void EmittedSpec::add(const Question& question, Scenario scenario, Verdict verdict,
                      const ScanFinding* finding) {
  const bool is_accepted = finding != nullptr && finding->level == ScanFinding::Level::Accepted;
  const bool is_guess = !question.assumptions.empty();
  const bool is_new =
      shapes_
          .insert(fmt::format("{}{}{}{}", name_of(scenario), is_accepted, is_guess, question.builder.body()))
          .second;
  if (!is_new && names_.size() >= kMostRepeated) {
    ++left_out_;
    return;
  }
  imports_.insert(question.builder.imports().begin(), question.builder.imports().end());
  const std::string stem = identifier_for(name_of(scenario)) + "_" + identifier_for(question.subject->name);
  std::string name = stem;
  while (!names_.emplace(name, 1).second) name = fmt::format("{}_{}", stem, ++names_[stem]);

  const Location& at = question.subject->location;
  std::string text = fmt::format("\n/// {}: {} ({}:{})", name_of(scenario),
                                 printable(full_title(*question.subject)), printable(at.file), at.line);
  if (question.culprit != nullptr) text += ", given " + printable(full_title(*question.culprit));
  text += ".\n";
  for (const std::string& assumption : question.assumptions)
    text += "/// It assumes that " + printable(assumption) + ".\n";
  std::string body = Naming(question.builder).as_code(question.builder.body());
  if (verdict != Verdict::Incomplete) body += fmt::format("expect {}\n", name_of(verdict));
  text += fmt::format("scenario {} {{\n{}}}\n", name, indented(wrapped(body)));
  (is_accepted ? accepted_ : is_guess && verdict != Verdict::Ok ? guessed_ : certain_) += text;
}

std::string EmittedSpec::text() const {
  std::string text =
      "// Written by `unwedge scan`. Each scenario asks about one object and one thing that it relies on, "
      "and\n"
      "// `unwedge check` gives it the scan's verdict. `unwedge library NAME` describes a component.\n";
  if (left_out_ > 0)
    text += fmt::format("// {} more scenarios differ from one of these only in their names.\n", left_out_);
  text += "\n" + import_lines(imports_) + certain_;
  if (certain_.empty() && !(guessed_.empty() && accepted_.empty())) {
    text +=
        "\n/// Each of the scan's questions is under an option below.\nscenario no_question { goal "
        "none_asked: true }\n";
  }
  if (!guessed_.empty()) {
    text += fmt::format(
        "\n/// Whether to check the hangs that rest on a guess, which are the scan's warnings.\n"
        "option strict = {}\n\nif strict {{{}}}\n",
        strict_, indented(guessed_));
  }
  if (!accepted_.empty()) {
    text += fmt::format(
        "\n/// Whether to check the findings that the configuration accepts.\n"
        "option accepted = false\n\nif accepted {{{}}}\n",
        indented(accepted_));
  }
  return text;
}

}  // namespace unwedge::kubernetes
