#include "system/lower/layout.h"

#include "system/lower/error_log.h"

namespace unwedge::lower {
namespace {

class Surveyor {
 public:
  Surveyor(const syntax::Program& program, Layout& layout, ErrorLog& errors)
      : program_(program), layout_(layout), errors_(errors) {}

  void survey(const syntax::Members& members, const Guard* guard) {
    using namespace syntax;
    for (const Member& member : members) {
      const ErrorLog::DepthGuard depth_guard(errors_, member.name.span);
      const Declaration declaration{&member.name, &member, nullptr, guard};
      if (const auto* branch = member.as<If>()) {
        survey(branch->body, &layout_.guards.emplace_back(Guard{&branch->condition, true, guard}));
        survey(branch->otherwise, &layout_.guards.emplace_back(Guard{&branch->condition, false, guard}));
      } else if (const auto* import = member.as<Import>()) {
        if (always_imported_.contains(import->file)) continue;
        if (guard == nullptr) always_imported_.insert(import->file);
        errors_.charge(member.name.span, 10 * program_.files[import->file.index].members.size());
        survey(program_.files[import->file.index].members, guard);
      } else if (member.is<Scenario>()) {
        if (member.span.file == FileId(0)) layout_.scenarios.push_back(declaration);
      } else {
        note_steps(member);
        if (declares_name(member)) layout_.names[member.name.text].push_back(declaration);
        note_members(declaration);
      }
    }
  }

 private:
  void note_members(const Declaration& declaration) {
    const std::vector<syntax::Name>* members = members_of(declaration);
    if (members == nullptr) return;
    errors_.charge(declaration.name->span, members->size());
    for (const syntax::Name& each : *members)
      layout_.listing[each.text].emplace(declaration.name->text, declaration);
  }

  void note_steps(const syntax::Members& members) {
    for (const syntax::Member& member : members) note_steps(member);
  }

  void note_steps(const syntax::Member& member) {
    if (member.is<syntax::Property>()) layout_.properties.insert(member.name.text);
    if (member.is<syntax::Step, syntax::Lock>()) layout_.steps.insert(member.name.text);
    if (const auto* step = member.as<syntax::Step>()) {
      for (const auto& failure : step->failures) {
        layout_.steps.insert(failure.name.text);
        note_steps(failure.body);
      }
    } else if (const auto* process = member.as<syntax::Process>()) {
      if (process->kind == syntax::Process::Kind::Remedy) layout_.steps.insert(member.name.text);
      note_steps(process->body);
    } else if (const auto* sequence = member.as<syntax::Sequence>()) {
      note_steps(sequence->body);
    } else if (const auto* branch = member.as<syntax::If>()) {
      note_steps(branch->body);
      note_steps(branch->otherwise);
    } else if (const auto* each = member.as<syntax::For>()) {
      note_steps(each->body);
    } else if (const auto* loop = member.as<syntax::Loop>()) {
      note_steps(loop->body);
    } else if (const auto* either = member.as<syntax::Either>()) {
      for (const auto& choice : either->branches) note_steps(choice.body);
    }
  }

  const syntax::Program& program_;
  Layout& layout_;
  ErrorLog& errors_;
  std::set<FileId> always_imported_;
};

}  // namespace

bool declares_name(const syntax::Member& member) {
  return member
      .is<syntax::Enum, syntax::States, syntax::Option, syntax::Component, syntax::Instance, syntax::Var,
          syntax::Def, syntax::Action, syntax::Sequence, syntax::Mutex, syntax::Cache, syntax::Process>();
}

const std::vector<syntax::Name>* members_of(const Declaration& declaration) {
  if (const auto* listed = declaration.as<syntax::Enum>()) return &listed->members;
  if (const auto* states = declaration.as<syntax::States>()) return &states->members;
  return nullptr;
}

void lay_out(const syntax::Program& program, const std::vector<const syntax::Members*>& bodies,
             Layout& layout, ErrorLog& errors) {
  Surveyor surveyor(program, layout, errors);
  for (const syntax::Members* body : bodies) surveyor.survey(*body, nullptr);
}

}  // namespace unwedge::lower
