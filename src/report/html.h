#pragma once

#include <string>

#include "commands/check/result.h"

namespace unwedge::report {

/// One page that needs no other file: the viewer, and the report as the data that viewer/data.d.ts describes.
std::string render_html(const CheckReport& report);

}  // namespace unwedge::report
