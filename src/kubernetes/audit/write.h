#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "kubernetes/audit/body.h"
#include "kubernetes/audit/history.h"
#include "system/audit.h"

namespace unwedge::kubernetes::audit {

/// A logged request to change an object, with its bodies.
struct Write {
  /// What the response tells of the object.
  enum class Kind {
    Failed,    ///< Nothing. `response` is the status.
    Stored,    ///< `response` is the object, or its metadata, after the write.
    Removed,   ///< It is gone.
    Deleting,  ///< An eviction, or the deletion of a collection: `response` is at most the object before.
    Binding,
    Reported,  ///< A kubelet's status, logged without its response: `options` is the patch.
    Other,     ///< A subresource that is not the object, such as a scale or a token.
  };

  Request request;
  Kind kind = Kind::Failed;
  Body options;  ///< The request's body, of a Deleting, a Binding or a Reported.
  Body response;
  std::uint64_t version = 0;  ///< The resourceVersion after the write, or 0 if it is not known.
  std::size_t bytes = 0;      ///< Its share of its line.

  std::string key() const { return request.resource + "/" + request.in_namespace + "/" + request.name; }
};

/// The group of `resource` may be left out of the binding.
bool is_kind_of(const AuditedObject& object, std::string_view resource, std::string_view group);

}  // namespace unwedge::kubernetes::audit
