#pragma once

// A controller as a whole: how it starts and stops, and how its keys share the workers.

#include "system/lower/controller.h"
#include "system/lower/draft.h"

namespace unwedge::lower {

/// Reads the controller's heading. This comes before its keys are written.
void open_controller(Draft& draft, Controller& controller);
/// Adds its informers and its start, once the keys are written.
void close_controller(Draft& draft, Controller& controller);
/// Once all steps are final: has each one that ends a controller empty its memory, and limits the workers.
void wire_controllers(Draft& draft);

}  // namespace unwedge::lower
