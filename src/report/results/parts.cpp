#include "report/results/parts.h"

#include <utility>

#include "base/phrases.h"

namespace unwedge::report {

Status status_of(Verdict verdict) {
  const Tone tone = verdict == Verdict::Ok           ? Tone::Good
                    : verdict == Verdict::Incomplete ? Tone::Warning
                                                     : Tone::Bad;
  return {std::string(name_of(verdict)), tone};
}

Status status_of(const CheckResult& result) {
  if (!result.may_need_luck()) return status_of(result.verdict);
  return {result.luck == Luck::Needed ? "ok, but only by luck" : "ok, but luck was not checked",
          Tone::Warning};
}

Paragraph headline_of(std::string sentence, const std::string& rest) {
  return {strong(std::move(sentence)) + (rest.empty() ? "" : " " + rest), Paragraph::Role::Headline};
}

Paragraph caution(Text text) {
  return {std::move(text), Paragraph::Role::Caution};
}

Block excerpt_of(const Diagnostic& error) {
  return page_only({CodeBlock{.text = render(error), .may_clip = true}});
}

Block errors_of(const std::vector<Diagnostic>& errors) {
  if (errors.empty()) return page_only({});
  Series series{"error"};
  for (const Diagnostic& error : errors) series.items.push_back({excerpt_of(error)});
  return page_only({Section{counted(errors.size(), "error") + " in the input", {std::move(series)}}});
}

Text warning_text(const Warning& warning) {
  return warning.message + on_page(warning.location ? " (" + file_and_line(*warning.location) + ")" : "");
}

Block warnings_of(const std::vector<Warning>& warnings) {
  if (warnings.empty()) return page_only({});
  List list;
  for (const Warning& warning : warnings)
    list.items.push_back({.text = warning_text(warning), .label = in_terminal("warning: ")});
  return Section{on_page("Warnings"), {std::move(list)}};
}

}  // namespace unwedge::report
