#pragma once

// The fields of objects that a controller's expressions read.

#include <functional>
#include <map>
#include <utility>

#include "system/expression.h"
#include "system/lower/controller.h"
#include "system/lower/draft.h"

namespace unwedge::lower {

/// Its place in the cache, which is made when it is first asked for.
CachedObject& cached_object(Controller& controller, const StoredObject& object);

/// Rewrites expressions, with whatever `reader` gives in the place of each field of an object.
class FieldRewriter {
 public:
  using Reader = std::function<ExprId(CachedObject&, CachedObject::Field&, bool is_old)>;

  FieldRewriter(Draft& draft, Controller& controller, Reader reader)
      : draft_(draft), controller_(controller), reader_(std::move(reader)) {}

  ExprId operator()(ExprId id, bool is_old = false);

 private:
  ExprId rewrite(ExprId id, bool is_old);
  ExprId field(const StoredObject& stored, const CachedObject::Field& wanted, bool is_old);

  Draft& draft_;
  Controller& controller_;
  Reader reader_;
  std::map<std::pair<ExprId, bool>, ExprId> done_;
};

}  // namespace unwedge::lower
