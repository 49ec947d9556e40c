#pragma once

// A controller while it is being written. Each key is a process, and they share a cache.

#include <map>
#include <optional>
#include <vector>

#include "base/qualified_name.h"
#include "language/syntax.h"
#include "system/lower/scope.h"
#include "system/system.h"

namespace unwedge::lower {

/// What is cached, watched and updated as a whole: an instance, or a variable that belongs to none.
struct StoredObject {
  QualifiedName name;
  Block* instance = nullptr;
  const Symbol* variable = nullptr;
};

/// An object in a controller's cache. It has only the fields that the controller reads.
struct CachedObject : StoredObject {
  struct Field {
    ExprId live;
    QualifiedName name;
    TypeId type;
    std::optional<VariableId> cached;
  };

  /// Queues a key for some of the object's events.
  struct Handler {
    ExprId condition;
    VariableId queued;
    Span span;
  };

  std::map<ExprId, Field> fields;
  std::vector<Handler> handlers;
  /// Whether it has changed in any way since the cache's version. Absent if no one can tell.
  std::optional<VariableId> behind;
};

struct Controller {
  Symbol* symbol = nullptr;
  InstanceId id;
  VariableId running;
  std::vector<ProcessVariables*> keys;
  std::vector<VariableId> memory;

  Block* host = nullptr;
  ExprId hosted;  ///< Whether its host and its `while` let it run.
  Value workers = 1;
  std::map<QualifiedName, CachedObject> cache;
  std::map<VariableId, std::vector<ExprId>> queued_at_start;  ///< By key's flag: any of these queues it.
  std::map<VariableId, Value> idle_values;                    ///< Of the copies that passes keep.

  const syntax::Process& written() const { return *symbol->declaration.as<syntax::Process>(); }
};

}  // namespace unwedge::lower
