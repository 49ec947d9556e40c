#include "language/names/declarations.h"

#include <set>

namespace unwedge::names {
namespace {

class Collector {
 public:
  Collector(const syntax::Program& program, Declarations& declared, const Meter& meter)
      : program_(program), declared_(declared), meter_(meter) {}

  void add(const syntax::Members& members, const IfBranch* branch, std::size_t depth) {
    using namespace syntax;
    for (const Member& member : members) {
      meter_(member.name.span, 1, depth);
      const Declaration declaration{&member.name, &member, nullptr, branch};
      if (const auto* test = member.as<If>()) {
        std::deque<IfBranch>& branches = declared_.branches;
        add(test->body, &branches.emplace_back(IfBranch{&test->condition, true, branch}), depth + 1);
        add(test->otherwise, &branches.emplace_back(IfBranch{&test->condition, false, branch}), depth + 1);
      } else if (const auto* import = member.as<Import>()) {
        if (!import->is_loaded || always_imported_.contains(import->file)) continue;
        if (branch == nullptr) always_imported_.insert(import->file);
        const Members& imported = program_.files[import->file.index].members;
        meter_(member.name.span, 10 * imported.size(), depth);
        add(imported, branch, depth + 1);
      } else if (member.is<Scenario>()) {
        if (member.span.file == FileId(0)) declared_.scenarios.push_back(declaration);
      } else {
        add_steps_and_properties(member);
        if (declares_name(member)) declared_.by_name[member.name.text].push_back(declaration);
        add_enum_members(declaration, depth);
      }
    }
  }

 private:
  void add_enum_members(const Declaration& declaration, std::size_t depth) {
    const std::vector<syntax::Name>* members = members_of(declaration);
    if (members == nullptr) return;
    meter_(declaration.name->span, members->size(), depth);
    for (const syntax::Name& each : *members)
      declared_.enums_by_member[each.text].emplace(declaration.name->text, declaration);
  }

  void add_steps_and_properties(const syntax::Member& member) {
    if (member.is<syntax::Component>()) return;
    if (member.is<syntax::Property>()) declared_.properties[member.name.text].push_back(&member.name);
    const auto* process = member.as<syntax::Process>();
    const bool is_remedy = process != nullptr && process->kind == syntax::Process::Kind::Remedy;
    if (is_remedy || member.is<syntax::Step, syntax::Lock>())
      declared_.steps[member.name.text].push_back(&member.name);
    if (const auto* step = member.as<syntax::Step>()) {
      for (const auto& failure : step->failures) {
        if (!failure.name.text.empty()) declared_.steps[failure.name.text].push_back(&failure.name);
      }
    }
    for (const syntax::Members* block : blocks_in(member)) {
      for (const syntax::Member& inner : *block) add_steps_and_properties(inner);
    }
  }

  const syntax::Program& program_;
  Declarations& declared_;
  const Meter& meter_;
  std::set<FileId> always_imported_;
};

}  // namespace

bool declares_name(const syntax::Member& member) {
  return member
      .is<syntax::Enum, syntax::States, syntax::Option, syntax::Component, syntax::Instance, syntax::Var,
          syntax::Def, syntax::Action, syntax::Sequence, syntax::Mutex, syntax::Cache, syntax::Process>();
}

bool is_controller(const syntax::Member& member) {
  const auto* process = member.as<syntax::Process>();
  return process != nullptr && process->kind == syntax::Process::Kind::Controller;
}

bool has_queue(const syntax::Member& member) {
  const auto* process = member.as<syntax::Process>();
  return is_controller(member) || (process != nullptr && process->kind == syntax::Process::Kind::Reconciler);
}

const std::vector<syntax::Name>* members_of(const Declaration& declaration) {
  if (const auto* listed = declaration.as<syntax::Enum>()) return &listed->members;
  if (const auto* states = declaration.as<syntax::States>()) return &states->members;
  return nullptr;
}

std::vector<const syntax::Members*> blocks_in(const syntax::Member& member) {
  if (const auto* test = member.as<syntax::If>()) return {&test->body, &test->otherwise};
  if (const auto* each = member.as<syntax::For>()) return {&each->body};
  if (const auto* loop = member.as<syntax::Loop>()) return {&loop->body};
  if (const auto* process = member.as<syntax::Process>()) return {&process->body};
  if (const auto* sequence = member.as<syntax::Sequence>()) return {&sequence->body};
  if (const auto* component = member.as<syntax::Component>()) return {&component->body};
  if (const auto* scenario = member.as<syntax::Scenario>()) return {&scenario->body};
  std::vector<const syntax::Members*> blocks;
  if (const auto* step = member.as<syntax::Step>()) {
    blocks.reserve(step->failures.size());
    for (const auto& failure : step->failures) blocks.push_back(&failure.body);
  } else if (const auto* either = member.as<syntax::Either>()) {
    blocks.reserve(either->branches.size());
    for (const auto& choice : either->branches) blocks.push_back(&choice.body);
  }
  return blocks;
}

void collect(const syntax::Program& program, const std::vector<syntax::Parameter>& parameters,
             const std::vector<const syntax::Members*>& bodies, Declarations& declared, const Meter& meter) {
  for (const syntax::Parameter& parameter : parameters)
    declared.by_name[parameter.name.text].push_back({&parameter.name, nullptr, &parameter});
  Collector collector(program, declared, meter);
  for (const syntax::Members* body : bodies) collector.add(*body, nullptr, 0);
}

}  // namespace unwedge::names
