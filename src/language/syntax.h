#pragma once

// A file as it was written. No name is resolved here, and every node knows its bytes.

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/source.h"
#include "language/verdict.h"

namespace unwedge::syntax {

struct Name {
  std::string text;
  Span span;
};

/// An expression, a type or a path.
struct Expr {
  enum class Kind {
    Boolean,   ///< `value`
    Integer,   ///< `value`
    Duration,  ///< `value`, in nanoseconds
    String,    ///< `name.text`
    Name,
    Group,     ///< `(a)`
    Member,    ///< `a.name`
    Index,     ///< `a[b]`
    Call,      ///< What is called, then the arguments
    Labelled,  ///< The argument `name: a`
    List,      ///< `[a, b]`
    Repeat,    ///< `[a]b` or `[name: a]b`
    Slice,     ///< The type `[]a`
    Range,     ///< `a..b`
    All,       ///< `a.all(name, b)`
    Exists,
    Count,
    Not,
    Negate,
    And,  ///< Two or more operands
    Or,   ///< Two or more operands
    Is,   ///< The subject, then the alternatives
    IsNot,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Conditional,
  };

  Kind kind = Kind::Boolean;
  Span span;
  Name name;
  std::int64_t value = 0;
  std::vector<Expr> operands;
  std::uint32_t depth = 1;
};

/// `name in domain`
struct Binder {
  Name name;
  Expr domain;
};

struct Parameter {
  Name name;
  Expr type;
  std::optional<Expr> fallback;

  bool defaults_to_none() const {
    return fallback && fallback->kind == Expr::Kind::Name && fallback->name.text == "none";
  }
};

struct Delay {
  Expr earliest;
  std::optional<Expr> latest;
  Span span;
};

struct Effect {
  enum class Kind { Assign, If, For, Restart, Call, Requeue };

  Kind kind = Kind::Assign;
  Span span;
  Name binder;
  Expr subject;  ///< The target, condition, domain, process or call.
  Expr value;
  std::vector<Effect> body;
  std::vector<Effect> otherwise;
};

struct Member;
using Members = std::vector<Member>;

struct Import {
  FileId file;             ///< Filled in by the loader. The member's name is the path.
  bool is_loaded = false;  ///< False only in a program with errors.
};

struct Enum {
  std::vector<Name> members;
};

/// The member's name is "state".
struct States {
  std::vector<Name> members;
};

struct Option {
  std::optional<Expr> type;
  Expr value;
};

struct Component {
  std::vector<Parameter> parameters;
  Members body;
};

struct Instance {
  Expr value;  ///< A Call, or a Repeat of one.
};

struct Var {
  std::optional<Expr> type;
  std::optional<Expr> among;  ///< What a reference may refer to.
  Expr initial;
  std::optional<Expr> keeper;  ///< After `of`: the object or the controller that holds it.
};

struct Def {
  std::optional<std::vector<Parameter>> parameters;
  std::optional<Expr> type;
  Expr body;
};

struct Action {
  std::vector<Parameter> parameters;
  std::optional<Expr> when;
  std::optional<Name> error;  ///< After `or fails`: what a controller is told where `when` is false.
  std::vector<Effect> effects;
};

struct Sequence {
  std::vector<Parameter> parameters;
  Members body;
};

struct Mutex {};

struct Cache {
  struct Field {
    Name name;  ///< Empty in `cache name = source`.
    Expr source;
  };

  std::vector<Field> fields;
  std::optional<Delay> delay;
};

struct Step {
  enum class Kind { Step, Fault, Remedy, Timeout };

  /// `or fault name { body }`, or `or refused as name { body }`
  struct Failure {
    Name name;  ///< May be empty for a refusal.
    std::string description;
    Members body;
    bool is_refusal = false;
    std::vector<Effect> effects;  ///< In place of `body`, outside a process.
  };

  Kind kind = Kind::Step;
  std::vector<Binder> binders;
  std::vector<Expr> from;
  std::optional<Expr> to;
  std::optional<Expr> when;
  std::optional<Delay> delay;
  std::vector<Effect> effects;
  std::vector<Failure> failures;
};

/// `watches subject, ... when predicate`, or `watches name in domain when predicate`
struct Watch {
  Name binder;  ///< May be empty.
  std::vector<Expr> subjects;
  std::optional<Expr> predicate;
};

struct Process {
  enum class Kind { Process, Reconciler, Remedy, Controller };

  Kind kind = Kind::Process;
  std::vector<Expr> watches;
  std::optional<Expr> running;
  Members body;
  // A controller's.
  std::optional<Binder> keys;
  std::optional<Expr> host;
  std::optional<Expr> workers;
};

struct Property {
  enum class Kind { Invariant, Goal, Recurring, Reachable };

  Kind kind = Kind::Invariant;
  Expr condition;
};

struct Needs {
  Expr path;
  Expr condition;
};

/// `refuse path when condition`
struct Refuse {
  Expr path;
  Expr condition;
};

/// `alias former = present`
struct Alias {
  Expr former;
  Expr present;
};

struct On {
  Expr path;
  std::vector<Effect> effects;
};

struct Allow {
  Expr path;
  std::optional<Expr> max;
  std::optional<Delay> delay;
  std::optional<Expr> every;
};

/// `path after delay`
struct Retime {
  Expr path;
  Delay delay;
};

/// `skip path through other when c`, `move path after other`, `move path before other`, `automate path when
/// c`
struct Patch {
  enum class Kind { Skip, MoveAfter, MoveBefore, Automate };

  Kind kind = Kind::Skip;
  Expr path;
  std::optional<Expr> other;  ///< Written as a name, and held as `path` with that name at its end.
  std::optional<Expr> when;

  bool is_move() const { return kind == Kind::MoveAfter || kind == Kind::MoveBefore; }
};

struct Patchable {
  std::vector<Expr> paths;
};

/// `audit subject as form(arguments)`
struct Audit {
  enum class Form { Object, Presence, Field, Write, Answer, Refusal, Calls, Call };

  Expr subject;
  Form form = Form::Object;
  Expr call;

  bool binds() const { return form == Form::Object || form == Form::Calls; }
};

struct If {
  Expr condition;
  Members body;
  Members otherwise;
};

struct For {
  Binder binder;
  Members body;
};

struct Scenario {
  Members body;
};

struct Fairness {};

/// `check timed`
struct Timed {};

struct DefaultDelay {
  Delay delay;
};

/// After `with` or `set`.
struct Setting {
  Name option;
  Name value;
};

struct Set {
  std::vector<Setting> settings;
};

struct Expect {
  Verdict verdict = Verdict::Ok;
  std::optional<Expr> property;
  std::optional<Expr> blocked_step;
  std::vector<Setting> settings;
  bool timed = false;
  std::optional<Expr> cure;            ///< `cured by remedy`
  std::optional<Expr> needed_timeout;  ///< `needing timeout`
};

struct Loop {
  Members body;
};

struct Either {
  struct Branch {
    Span opening;
    Members body;
  };

  std::vector<Branch> branches;
};

enum class Jump { Break, Continue, Return };

struct Requeue {
  std::optional<Delay> delay;
};

struct Do {
  Expr call;
};

struct Lock {
  bool acquires = true;
  Expr mutex;
};

/// `say subject as "text" else "opposite"`, or with `step`, `caveat`, `risk` or `last_resort` before a step
struct Say {
  enum class Kind { Subject, Step, Caveat, Risk, LastResort };

  Kind kind = Kind::Subject;
  Expr subject;
  std::string text;
  std::optional<std::string> opposite;

  bool is_about_self() const { return subject.kind == Expr::Kind::Name && subject.name.text == "self"; }
};

/// A member of a file, component or scenario, or an item of a process.
struct Member {
  using Node = std::variant<Import, Enum, States, Option, Component, Instance, Var, Def, Action, Sequence,
                            Mutex, Cache, Step, Process, Property, Needs, On, Allow, If, For, Scenario,
                            Fairness, DefaultDelay, Expect, Loop, Either, Jump, Requeue, Do, Lock, Retime,
                            Patchable, Timed, Audit, Patch, Refuse, Alias, Say, Set, Watch>;

  Span span;
  Name name;  ///< Its first word, if it declares no name.
  std::string description;
  Node node;

  template <class Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&node);
  }
  template <class... Kinds>
  bool is() const {
    return (std::holds_alternative<Kinds>(node) || ...);
  }
};

struct File {
  Members members;
  std::vector<Span> comments;  ///< In order, descriptions included.
  std::vector<Span>
      unparsed;  ///< The text whose declarations `members` may lack or misplace, for its mistakes.
};

}  // namespace unwedge::syntax
