#include "base/qualified_name.h"

#include <utility>

namespace unwedge {

/// A part is an index, or arguments, or else a member.
struct QualifiedName::Part {
  QualifiedName parent;
  std::string text;  ///< Of the whole name, up to here.
  std::optional<std::uint32_t> index;
  std::optional<std::vector<QualifiedName>> arguments;
};

namespace {

std::string argument_list(const std::vector<QualifiedName>& arguments, IndexStyle indexes) {
  std::string text = "(";
  for (const QualifiedName& argument : arguments)
    text.append(&argument == arguments.data() ? "" : ", ").append(argument.text(indexes));
  return text + ")";
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

}  // namespace

QualifiedName::QualifiedName(Part last) : last_(std::make_shared<const Part>(std::move(last))) {}

QualifiedName QualifiedName::member(std::string_view name) const {
  return QualifiedName(Part{*this, (empty() ? "" : text() + ".").append(name)});
}

QualifiedName QualifiedName::element(std::uint32_t index) const {
  return QualifiedName(Part{*this, text() + "[" + std::to_string(index) + "]", index});
}

QualifiedName QualifiedName::with_arguments(std::vector<QualifiedName> arguments) const {
  std::string whole = text() + argument_list(arguments, IndexStyle::Kept);
  return QualifiedName(Part{*this, std::move(whole), std::nullopt, std::move(arguments)});
}

const std::string& QualifiedName::text() const {
  static const std::string none;
  return empty() ? none : last_->text;
}

std::string QualifiedName::text(IndexStyle indexes) const {
  if (empty() || indexes == IndexStyle::Kept) return text();
  const std::string before = parent().text(indexes);
  if (index()) return indexes == IndexStyle::Wildcard ? before + "[*]" : before;
  return before + (has_arguments() ? argument_list(*last_->arguments, indexes) : text_after(parent()));
}

const QualifiedName& QualifiedName::parent() const {
  return empty() ? *this : last_->parent;
}

const QualifiedName& QualifiedName::owner() const {
  return index() || has_arguments() ? parent().owner() : parent();
}

std::string QualifiedName::relative_to(const QualifiedName& ancestor) const {
  return ancestor.empty() ? text() : text().substr(ancestor.text().size() + 1);
}

const QualifiedName& QualifiedName::root() const {
  return parent().empty() ? *this : parent().root();
}

std::optional<std::uint32_t> QualifiedName::index() const {
  return empty() ? std::nullopt : last_->index;
}

bool QualifiedName::has_arguments() const {
  return !empty() && last_->arguments;
}

bool QualifiedName::is_within(const QualifiedName& ancestor) const {
  return !empty() && (parent() == ancestor || parent().is_within(ancestor));
}

QualifiedName QualifiedName::moved(const QualifiedName& ancestor, const QualifiedName& other) const {
  if (*this == ancestor) return other;
  const QualifiedName before = parent().moved(ancestor, other);
  if (index()) return before.element(*index());
  return has_arguments() ? before.with_arguments(*last_->arguments) : before.member(own_name());
}

bool QualifiedName::take_from(std::string_view& path) const {
  if (empty()) return true;
  if (!parent().take_from(path)) return false;
  if (!has_arguments()) return take_prefix(path, text_after(parent())) || index();
  if (!take_prefix(path, "(")) return true;
  for (const QualifiedName& argument : *last_->arguments) {
    if (!argument.take_from(path)) return false;
    take_prefix(path, ", ");
  }
  return take_prefix(path, ")");
}

}  // namespace unwedge
