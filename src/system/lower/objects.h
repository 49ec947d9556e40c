#pragma once

// The language knows nothing of Kubernetes. It knows an API object, and what can host a controller, by the
// members named here.

#include <string_view>
#include <vector>

#include "system/lower/controller.h"
#include "system/lower/draft.h"
#include "system/lower/scope.h"

namespace unwedge::lower {

/// An instance with this action is an API object. Its `def`s are fields too, and the action takes the rules.
constexpr std::string_view kUpdateAction = "update";
/// Like an update, it has a reply.
constexpr std::string_view kCreateAction = "create";
constexpr std::string_view kExistsMember = "exists";
/// A host lets its controllers run while this is true.
constexpr std::string_view kHostingMember = "hosting";
/// Each write of a controller calls this action of its host, which takes the rules about rights.
constexpr std::string_view kRequestAction = "request";

/// Null if the instance has no action of that name that needs no argument.
Symbol* action_of(Draft& draft, Block& instance, std::string_view name);

StoredObject stored_object(Block& instance);
/// What is declared beside the controller, or further out, is an object by itself.
StoredObject object_holding(const Symbol& variable, const Controller& controller);
/// The variables whose change gives the object a new version.
std::vector<VariableId> stored_variables(const StoredObject& object);
/// True for an object that cannot be absent.
ExprId existence_of(Draft& draft, const StoredObject& object, Span span);

}  // namespace unwedge::lower
