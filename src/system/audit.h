#pragma once

// A spec's `audit` lines: which objects of a cluster its instances are, and how its state and its steps show
// in the writes to them and in the calls to a node's plugins. No check reads this, so it never changes a
// verdict.

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "system/system.h"

namespace unwedge {

using ObjectId = Id<struct ObjectTag>;
using FieldId = Id<struct FieldTag>;

/// An expression over a JSON document.
struct BodyTest {
  enum class Kind {
    Constant,  ///< `text`: a string, an integer, "true" or "false"
    Bound,     ///< The document if `level` is 0, and otherwise the element of the `level`-th quantifier
    Member,    ///< `text`, of the one operand
    Has,       ///< The operand is there, and is not an empty list or map
    Matches,   ///< The operand fits the pattern `text`
    Equal,
    Not,
    And,
    Or,
    Exists,  ///< Some element of the first operand, or some key of it, passes the second
  };

  Kind kind = Kind::Constant;
  std::string text;
  std::size_t level = 0;
  std::vector<BodyTest> operands;
};

/// Requests to one object. In a pattern, `*` is any text and `|` parts alternatives.
struct RequestPattern {
  std::string verb = "*";
  std::string subresource = "*";
  std::string by = "*";       ///< The user's name.
  std::string controller;     ///< One of the controller manager's, in place of `by`.
  std::optional<Value> code;  ///< The response's. Without one, any success.
  std::optional<BodyTest> shows;
  Span span;

  bool names_writer() const { return by != "*" || !controller.empty(); }
};

/// `audit INSTANCE as object(...)`, with the instance's `presence`. Or `audit INSTANCE as calls(...)`, which
/// has no fields: then `resource` is the plugin, `name` the subject, and both are patterns.
struct AuditedObject {
  InstanceId instance;
  std::string resource;  ///< As kubectl writes it: "pods", "daemonsets.apps".
  std::string name;      ///< A pattern.
  std::string in_namespace = "*";
  std::vector<BodyTest> where;  ///< An object is this one from when it passes all of these.
  std::optional<FieldId> presence;
  std::vector<FieldId> fields;  ///< Its presence comes first.
  Span span;
  std::optional<std::string> node;  ///< A pattern. Only calls have it.

  bool is_calls() const { return node.has_value(); }
};

/// A condition of the spec that can be read from an object.
struct AuditedField {
  ObjectId object;
  ExprId condition;
  std::optional<BodyTest> test;  ///< A presence has none.
  Span span;
};

/// `audit STEP as write(...)`, or `audit STEP as call(...)` with the method as its verb.
struct AuditedWrite {
  StepId step;
  /// With an object, the step always shows as this write. Without, it does when it changes a field.
  std::optional<ObjectId> object;
  RequestPattern request;
  std::optional<ExprId> again;  ///< While it holds, such a call may also be no step.
};

/// `audit CONDITION as answer(...)` and `audit STEP as refusal(...)`: what holds when a request is answered.
struct AuditedAnswer {
  ObjectId object;
  RequestPattern request;
  ExprId condition;
  std::optional<StepId> refused;
  std::chrono::nanoseconds lag{};  ///< How long before the request the condition may have held instead.
  /// Steps that happen only as such a request reports them. A fault among them needs no `allow`.
  std::vector<StepId> via;
};

/// A remedy's description in pieces, some of which name an object.
struct AuditedRemedy {
  StepId step;
  std::vector<std::pair<std::string, std::optional<ObjectId>>> command;
};

/// It has only what concerns objects that are bound.
struct AuditView {
  Table<ObjectId, AuditedObject> objects;
  Table<FieldId, AuditedField> fields;
  std::vector<AuditedWrite> writes;
  std::vector<AuditedAnswer> answers;
  std::vector<AuditedRemedy> remedies;

  bool is_call(const AuditedWrite& write) const { return write.object && objects[*write.object].is_calls(); }
};

/// The name and the namespace under which a log has shown each object.
using ObjectNames = std::map<ObjectId, std::pair<std::string, std::string>>;

/// The remedy's description, with real names where they are known.
std::string command_of(const AuditView& view, const AuditedRemedy& remedy, const ObjectNames& seen = {});

}  // namespace unwedge
