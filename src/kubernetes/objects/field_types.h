#pragma once

#include <optional>
#include <string_view>

#include "kubernetes/objects/object.h"

namespace unwedge::kubernetes {

/// Throws InputError if a field that the scan reads has the wrong type, or still holds a template.
/// Such a field would otherwise read as absent, and hide a hazard.
void require_field_types(const Object& object);

/// Where an object of this kind keeps its pod template: "" for a Pod, and absent if it has none.
std::optional<std::string_view> pod_template_path(const Object& object);

}  // namespace unwedge::kubernetes
