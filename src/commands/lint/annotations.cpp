#include "commands/lint/annotations.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "language/lexer.h"
#include "language/limits.h"
#include "language/parser.h"

namespace unwedge::lint {
namespace {

using syntax::Token;

constexpr std::string_view kDirective = "lint:ignore";

/// A comment covers its own line if it follows something there, and otherwise the next line that has a token.
/// It goes on over the lines that continue that one.
std::pair<std::uint32_t, std::uint32_t> stretch_of(std::string_view text, const std::vector<Token>& tokens,
                                                   Span comment) {
  auto first = std::ranges::partition_point(
      tokens.begin(), tokens.end() - 1, [&](const Token& token) { return token.span.begin < comment.begin; });
  if (first != tokens.begin()) {
    const std::uint32_t end = first[-1].span.end;
    if (text.substr(end, comment.begin - end).find_first_of("\r\n") == std::string_view::npos) --first;
  }
  while (first != tokens.begin() && !first->starts_line && first->kind != Token::Kind::End) --first;
  auto last = first + (first->kind == Token::Kind::End ? 0 : 1);
  while (last->kind != Token::Kind::End && !(last->starts_line && last->begins_item)) ++last;
  return {first->span.begin, last->span.begin};
}

void read_directive(const Sources& sources, const std::vector<Token>& tokens, Span comment,
                    Annotations& annotations) {
  if (!sources.text(comment).starts_with("//") || sources.text(comment).find(kDirective) == std::string::npos)
    return;
  std::istringstream words{std::string(sources.text(comment).substr(2))};
  std::string directive;
  std::string codes;
  words >> directive >> codes;
  if (directive != kDirective) return;
  std::istringstream list(codes + ",");
  for (std::string code; std::getline(list, code, ',');) {
    if (const std::optional<Rule> rule = rule_with_code(code)) {
      const auto [begin, end] = stretch_of(sources.text(comment.file), tokens, comment);
      annotations.accepted[*rule].emplace(begin, end);
      continue;
    }
    if (annotations.bad_comments.size() >= limits::kDiagnostics) return;
    const std::string hint = suggest(code, {kRuleCodes.begin(), kRuleCodes.end()});
    annotations.bad_comments.push_back(diagnose(
        sources, comment, "bad-ignore",
        code.empty() ? "this comment lacks a warning's code"
                     : fmt::format("'{}' is not the code of a warning", code.substr(0, 60)),
        hint.empty() ? "write it as in '// lint:ignore never-read,never-written the reason'" : hint));
    return;
  }
}

void note_scenarios(const syntax::Members& members, Annotations& annotations) {
  for (const syntax::Member& member : members) {
    if (member.is<syntax::Scenario>())
      annotations.scenario_names.try_emplace(member.name.text, member.name.span.begin, member.name.span.end);
    if (const auto* branch = member.as<syntax::If>()) {
      note_scenarios(branch->body, annotations);
      note_scenarios(branch->otherwise, annotations);
    }
  }
}

Annotations annotations_in(const Sources& sources, FileId file) {
  Annotations annotations;
  std::vector<Diagnostic> none;
  syntax::Tokens scanned;
  note_scenarios(syntax::parse(sources, file, none, scanned).members, annotations);
  for (const Span comment : scanned.comments) read_directive(sources, scanned.tokens, comment, annotations);
  bool is_in_audit = false;
  for (const Token& token : scanned.tokens) {
    if (token.begins_item) is_in_audit = token.text == "audit";
    if (is_in_audit) annotations.audited.emplace(token.text == "is" ? "state" : token.text);
    if (token.kind == Token::Kind::Integer) annotations.integers.insert(token.value);
    if (token.kind == Token::Kind::Duration) annotations.durations.insert(token.value);
    if (token.kind == Token::Kind::String) annotations.strings.emplace(token.text);
  }
  return annotations;
}

}  // namespace

bool Annotations::accepts(Rule rule, std::uint32_t place) const {
  const auto stretches = accepted.find(rule);
  if (stretches == accepted.end()) return false;
  const auto later = stretches->second.upper_bound(place);
  return later != stretches->second.begin() && place < std::prev(later)->second;
}

const Annotations& AnnotationsOf::operator()(const Sources& sources, FileId file) {
  const auto [known, is_new] = by_path_.try_emplace(sources.path(file));
  if (is_new) known->second = annotations_in(sources, file);
  return known->second;
}

}  // namespace unwedge::lint
