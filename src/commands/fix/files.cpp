#include "commands/fix/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace unwedge::fix {
namespace {

namespace fs = std::filesystem;

fs::path real_path(const std::string& path) {
  std::error_code failure;
  const fs::path real = fs::weakly_canonical(fs::absolute(path, failure), failure);
  return failure ? fs::path(path) : real;
}

/// As git writes a name in a diff's header.
std::string header_name(const std::string& name) {
  std::string escaped;
  for (const char letter : name) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool is_special = byte < ' ' || byte == 0x7F || letter == '"' || letter == '\\';
    escaped += is_special ? fmt::format("\\{:03o}", byte) : std::string(1, letter);
  }
  if (escaped != name) return '"' + escaped + '"';
  return name.find(' ') == std::string::npos ? name : name + '\t';
}

class Inliner {
 public:
  Inliner(const SpecToFix& subject, const Edits& edits, const std::string& path)
      : subject_(subject), program_(subject.parse(edits)), folder_(real_path(path).parent_path()) {
    for (const Edit& edit : edits) changed_.insert(edit.span.file);
  }

  StandaloneSpec run() {
    std::set<FileId> present;
    result_.text = text_of(FileId(0), present);
    if (subject_.first_bytes_of(FileId(0)) == kUtf8Mark) result_.text.insert(0, kUtf8Mark);
    return std::move(result_);
  }

 private:
  const syntax::Members& members_of(FileId file) const { return program_.files[file.index].members; }

  bool leads_to_change(FileId file) {
    if (const auto known = leads_.find(file); known != leads_.end()) return known->second;
    return leads_[file] = changed_.contains(file) || imports_change(members_of(file));
  }

  bool imports_change(const syntax::Members& members) {
    return std::ranges::any_of(members, [&](const syntax::Member& member) {
      if (const auto* import = member.as<syntax::Import>()) return leads_to_change(import->file);
      const auto* branch = member.as<syntax::If>();
      return branch != nullptr && (imports_change(branch->body) || imports_change(branch->otherwise));
    });
  }

  std::string text_of(FileId file, std::set<FileId>& present) {
    Edits edits;
    std::vector<const syntax::Member*> scenarios;
    rewrite(members_of(file), present, edits, scenarios);
    // A scenario sees all that its file imports, wherever the import stands.
    for (const syntax::Member* scenario : std::vector(scenarios)) {
      std::set<FileId> in_scenario = present;
      rewrite(scenario->as<syntax::Scenario>()->body, in_scenario, edits, scenarios);
    }
    return edited(*program_.sources, file, edits);
  }

  void rewrite(const syntax::Members& members, std::set<FileId>& present, Edits& edits,
               std::vector<const syntax::Member*>& scenarios) {
    for (const syntax::Member& member : members) {
      if (member.is<syntax::Scenario, syntax::Expect>() && member.span.file != FileId(0)) {
        edits.push_back({with_description(member), ""});
      } else if (member.is<syntax::Scenario>()) {
        scenarios.push_back(&member);
      } else if (const auto* import = member.as<syntax::Import>()) {
        rewrite_import(member, import->file, present, edits);
      } else if (const auto* branch = member.as<syntax::If>()) {
        std::set<FileId> otherwise = present;
        rewrite(branch->body, present, edits, scenarios);
        rewrite(branch->otherwise, otherwise, edits, scenarios);
        present.merge(otherwise);
      }
    }
  }

  Span with_description(const syntax::Member& member) const {
    Span span = member.span;
    const std::vector<Span>& comments = program_.files[span.file.index].comments;
    for (auto comment = comments.rbegin(); comment != comments.rend() && !member.description.empty();
         ++comment) {
      if (comment->end > span.begin) continue;
      const std::string_view between = program_.sources->text({span.file, comment->end, span.begin});
      if (!program_.sources->text(*comment).starts_with("///") ||
          between.find_first_not_of(" \t\r\n") != between.npos)
        break;
      span.begin = comment->begin;
    }
    return span;
  }

  void rewrite_import(const syntax::Member& member, FileId file, std::set<FileId>& present, Edits& edits) {
    if (subject_.sources().is_built_in(file)) return;
    const std::string& path = program_.sources->path(file);
    if (!leads_to_change(file)) {
      if (real_path((folder_ / member.name.text).string()) != real_path(path))
        edits.push_back(
            {member.name.span, '"' + real_path(path).lexically_proximate(folder_).string() + '"'});
      return;
    }
    if (!present.insert(file).second) return edits.push_back({member.span, ""});
    if (std::ranges::count(result_.inlined, path) == 0) result_.inlined.push_back(path);
    const std::string_view line_end = line_end_of(program_.sources->text(FileId(0)));
    std::string text = fmt::format("// The text of {}, with the fix.{}", member.name.text, line_end);
    const std::string inner = text_of(file, present);
    for (const std::string_view line : lines_of(inner))
      text.append(line.substr(0, line.find_last_not_of("\r\n") + 1)).append(line_end);
    edits.push_back({member.span, fmt::format("{}// The end of {}.{}", text, member.name.text, line_end)});
  }

  const SpecToFix& subject_;
  const syntax::Program program_;
  const fs::path folder_;
  std::set<FileId> changed_;
  std::map<FileId, bool> leads_;
  StandaloneSpec result_;
};

}  // namespace

Diff diff_of(const SpecToFix& subject, const Edits& edits) {
  std::map<FileId, fs::path> files;
  for (const Edit& edit : edits) files[edit.span.file] = real_path(subject.sources().path(edit.span.file));
  // git refuses a path that is absolute or has "..", so the diff starts from a folder above all its files.
  const fs::path here = real_path(".");
  fs::path root = here;
  for (const auto& [file, path] : files) {
    while (root.has_relative_path() && *path.lexically_relative(root).begin() == "..")
      root = root.parent_path();
  }
  Diff diff;
  if (root != here) diff.folder = root.string();
  for (const auto& [file, path] : files) {
    const std::string name = path.lexically_relative(root).string();
    const std::string start = subject.first_bytes_of(file);
    diff.has_utf16 = diff.has_utf16 || has_utf16_mark(start);
    diff.files.push_back(subject.sources().path(file));
    diff.text += fmt::format("--- {}\n+++ {}\n{}", header_name("a/" + name), header_name("b/" + name),
                             hunks(subject.sources(), file, edits, start == kUtf8Mark ? start : ""));
  }
  return diff;
}

StandaloneSpec standalone(const SpecToFix& subject, const Edits& edits, const std::string& path) {
  return Inliner(subject, edits, path).run();
}

}  // namespace unwedge::fix
