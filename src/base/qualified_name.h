#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace unwedge {

/// How a name is written where it should stand for every element of an array.
enum class IndexStyle {
  Kept,      ///< "nodes[2].ready"
  Dropped,   ///< "nodes.ready"
  Wildcard,  ///< "nodes[*].ready"
};

/// The full name of something that a spec declares, such as "nodes[2].drain.evict(pods[0])", with its parts
/// kept apart so that no one has to parse it. A copy is cheap. The empty name is the file's own.
class QualifiedName {
 public:
  QualifiedName() = default;

  /// "this.name"
  QualifiedName member(std::string_view name) const;
  /// "this[index]"
  QualifiedName element(std::uint32_t index) const;
  /// "this(a, b)": a step with its bindings, or a `def` with its arguments.
  QualifiedName with_arguments(std::vector<QualifiedName> arguments) const;

  bool empty() const { return last_ == nullptr; }
  const std::string& text() const;
  std::string text(IndexStyle indexes) const;
  /// What follows an ancestor's name: ".ready", or "ready" after the empty name.
  std::string text_after(const QualifiedName& ancestor) const {
    return text().substr(ancestor.text().size());
  }

  /// Without its last part, whether that is a member, an index or the arguments.
  const QualifiedName& parent() const;
  /// What its last member belongs to: "nodes[2].drain".
  const QualifiedName& owner() const;
  /// The rest, as its owner writes it: "evict(pods[0])".
  std::string own_name() const { return relative_to(owner()); }
  std::string relative_to(const QualifiedName& ancestor) const;
  /// Its first member: "nodes".
  const QualifiedName& root() const;
  const QualifiedName& without_arguments() const { return has_arguments() ? parent() : *this; }

  /// Set if its last part is an index.
  std::optional<std::uint32_t> index() const;
  bool has_arguments() const;
  /// Whether it is longer than `ancestor`, and begins with all of that one's parts.
  bool is_within(const QualifiedName& ancestor) const;
  /// With `ancestor`, which it must be or be within, exchanged for another name.
  QualifiedName moved(const QualifiedName& ancestor, const QualifiedName& other) const;
  /// Whether a path that a user wrote names it. A path may leave out any index, and the arguments.
  bool is_named_by(std::string_view path) const { return take_from(path) && path.empty(); }

  friend bool operator==(const QualifiedName& a, const QualifiedName& b) { return a.text() == b.text(); }
  friend auto operator<=>(const QualifiedName& a, const QualifiedName& b) { return a.text() <=> b.text(); }

 private:
  struct Part;

  explicit QualifiedName(Part last);
  bool take_from(std::string_view& path) const;

  std::shared_ptr<const Part> last_;
};

/// A name of one part, such as a constant among the arguments of another.
inline QualifiedName simple_name(std::string_view text) {
  return QualifiedName().member(text);
}

}  // namespace unwedge
